package dev.weir.state.rest;

import dev.weir.api.AgentStream;
import dev.weir.api.internal.AgentAdapter;
import dev.weir.state.bytecode.Body;
import dev.weir.state.bytecode.ClassCode;
import dev.weir.state.bytecode.Origin;
import dev.weir.state.value.Immutables;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.reflect.AccessFlag;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A method as one call runs it: with the role of each parameter, from which those of its other values follow. */
final class Scope {
    final Body body;
    final Class<?> implementation;
    private final List<Role> parameters;

    /** Shared by all that is reached from one method of the agent, so that recursion finds itself here. */
    private final Map<List<Object>, Scope> scopes;

    private final Map<Integer, Role> results = new HashMap<>();

    private Scope(Body body, Class<?> implementation, List<Role> parameters, Map<List<Object>, Scope> scopes) {
        this.body = body;
        this.implementation = implementation;
        this.parameters = parameters;
        this.scopes = scopes;
    }

    /** Returns null if the code cannot be read, or only adapts that of another language. */
    static @Nullable Scope of(Class<?> implementation, Method method) {
        Body body = ClassCode.of(implementation).inherited(ClassCode.nameAndDescriptor(method));
        if (body == null || implementation.isAnnotationPresent(AgentAdapter.For.class)) {
            return null;
        }
        List<Role> parameters = new ArrayList<>(List.of(Role.AGENT));
        for (Class<?> type : method.getParameterTypes()) {
            // Arguments are decoded into collections that can change.
            boolean isMutable = type == List.class || type == Map.class || type.isArray();
            parameters.add(holdsStream(type) ? Role.INPUT : isMutable ? Role.MUTABLE : Role.OTHER);
        }
        return new Scope(body, implementation, parameters, new HashMap<>());
    }

    static boolean holdsStream(Class<?> type) {
        return holdsStream(type, new HashSet<>());
    }

    private static boolean holdsStream(Class<?> type, Set<Class<?>> seen) {
        return AgentStream.class.isAssignableFrom(type)
                || (type.isRecord()
                        && seen.add(type)
                        && Arrays.stream(type.getRecordComponents())
                                .anyMatch(each -> holdsStream(each.getType(), seen)));
    }

    List<Role> operands(int at) {
        return body.operands(at).stream().map(this::roleOf).toList();
    }

    /** Returns the position of the one instruction that made the last operand of another, or -1. */
    int makerOfLast(int at) {
        Set<Origin> value = body.operands(at).getLast();
        return value.size() == 1 && value.iterator().next() instanceof Origin.Result made ? made.at() : -1;
    }

    /** Returns the application's method that a call runs, or null if that is not certain. */
    @Nullable
    Scope callee(int at) {
        if (!(body.instruction(at) instanceof InvokeInstruction call)) {
            return null;
        }
        boolean isVirtual = call.opcode() == Opcode.INVOKEVIRTUAL || call.opcode() == Opcode.INVOKEINTERFACE;
        return enter(
                call.owner().asSymbol(),
                call.name().stringValue() + call.type().stringValue(),
                isVirtual,
                operands(at));
    }

    /** The same for the lambda or method reference that an instruction makes. */
    @Nullable
    Scope lambda(int at) {
        DirectMethodHandleDesc target = at < 0 ? null : body.lambdaAt(at);
        if (target == null) {
            return null;
        }
        boolean isVirtual = target.kind() == DirectMethodHandleDesc.Kind.VIRTUAL
                || target.kind() == DirectMethodHandleDesc.Kind.INTERFACE_VIRTUAL;
        return target.kind() == DirectMethodHandleDesc.Kind.CONSTRUCTOR
                ? null
                : enter(target.owner(), target.methodName() + target.lookupDescriptor(), isVirtual, operands(at));
    }

    private @Nullable Scope enter(ClassDesc named, String method, boolean isVirtual, List<Role> arguments) {
        Class<?> owner = body.load(named);
        if (owner.getClassLoader() == null || owner.getPackageName().equals(AgentStream.class.getPackageName())) {
            return null;
        }
        Body target = ClassCode.of(owner).inherited(method);
        if (isVirtual && (target == null || !target.has(AccessFlag.PRIVATE))) {
            boolean isOnAgent = !arguments.isEmpty() && arguments.getFirst() == Role.AGENT;
            Body chosen = isOnAgent ? ClassCode.of(implementation).inherited(method) : null;
            target = chosen != null && (target == null || overrides(chosen, target)) ? chosen : null;
        }
        if (target == null) {
            return null;
        }
        List<Role> roles = new ArrayList<>(arguments);
        while (roles.size() < target.parameters().size()) {
            roles.add(Role.OTHER);
        }
        Body entered = target;
        return scopes.computeIfAbsent(List.of(entered, roles), _ -> new Scope(entered, implementation, roles, scopes));
    }

    private static boolean overrides(Body method, Body declared) {
        return declared.has(AccessFlag.PUBLIC)
                || declared.has(AccessFlag.PROTECTED)
                || method.owner().getPackageName().equals(declared.owner().getPackageName());
    }

    private Role roleOf(Set<Origin> value) {
        return value.stream().map(this::roleOf).reduce(Role::or).orElse(Role.OTHER);
    }

    private Role roleOf(Origin origin) {
        return switch (origin) {
            case Origin.Parameter parameter -> parameters.get(parameter.index());
            case Origin.Caught _ -> Role.OTHER;
            case Origin.Result(int at, ClassDesc type) -> {
                // A stream that is made from itself, in a loop or by recursion, meets this.
                Role role = results.putIfAbsent(at, Role.MIXED);
                if (role == null) {
                    role = resultOf(at, body.load(type));
                    results.put(at, role);
                }
                yield role;
            }
        };
    }

    private Role resultOf(int at, Class<?> type) {
        if (body.instruction(at) instanceof FieldInstruction || body.instruction(at) instanceof ArrayLoadInstruction) {
            return Role.OTHER;
        }
        StreamCall call = StreamCall.at(new Site(body, at));
        if (call != StreamCall.ITERATOR && !holdsStream(type)) {
            // What a method of the agent returns may well be one of its fields.
            boolean mayBeField = body.instruction(at) instanceof InvokeInstruction invoked
                    && body.load(invoked.owner().asSymbol()).isAssignableFrom(implementation);
            return Immutables.isNeverImmutable(type) && !mayBeField ? Role.MUTABLE : Role.OTHER;
        }
        if (body.instruction(at) instanceof NewObjectInstruction) {
            return Role.PRODUCED;
        }
        return switch (call) {
            case PRODUCE -> {
                int maker = makerOfLast(at);
                boolean isFed =
                        maker >= 0 && operands(maker).stream().anyMatch(role -> role.isTracked() && role != Role.AGENT);
                yield isFed ? Role.PRODUCED : Role.OTHER;
            }
            case OPERATOR, LIMIT, VIEW, ITERATOR, RECORD -> {
                Role source = roleOf(body.operands(at).getFirst());
                yield source.isStream() ? source : source.or(Role.OTHER);
            }
            default -> {
                Scope callee = callee(at);
                yield callee == null ? Role.OTHER : callee.returned();
            }
        };
    }

    private Role returned() {
        return body.positions()
                .filter(at -> body.instruction(at).opcode() == Opcode.ARETURN)
                .mapToObj(at -> operands(at).getFirst())
                .reduce(Role::or)
                .orElse(Role.OTHER);
    }
}

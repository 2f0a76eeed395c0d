package dev.weir.checker;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Effect;
import dev.weir.api.TypeOf;
import dev.weir.checker.Thing.Held;
import dev.weir.checker.Thing.Instance;
import dev.weir.checker.Thing.Lambda;
import dev.weir.checker.Thing.Plain;
import dev.weir.checker.Uses.Running;
import java.lang.constant.ClassDesc;
import java.lang.reflect.AccessFlag;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which of the application's methods a call reaches, and which of them a library may call back. */
final class Dispatch {
    private static final List<Class<?>> ACTIONS =
            List.of(Effect.Action.class, Effect.VoidAction.class, Effect.StreamAction.class);

    private final Interpreter interpreter;
    private final Program program;
    private final SharedState state;
    private final Uses uses;
    private final Map<List<Object>, Flow> storedByType = new HashMap<>();
    private final Map<List<Object>, Invocation> invocations = new HashMap<>();
    private final Set<List<Object>> calledBack = new HashSet<>();

    /** What replayed code has put where it is not followed. Any opaque value of a fitting type may be one of these. */
    private final Flow stored;
    /** The same for effects, which can also get at what replayed code has stored. */
    private final Flow storedForEffects;

    private record Invocation(List<Flow> arguments, Flow result) {}

    Dispatch(Interpreter interpreter, Program program, SharedState state) {
        this.state = state;
        this.interpreter = interpreter;
        this.program = program;
        uses = interpreter.uses();
        stored = interpreter.flow();
        storedForEffects = interpreter.flow();
        stored.into(storedForEffects);
    }

    static boolean isAction(Class<?> type) {
        return ACTIONS.stream().anyMatch(action -> action.isAssignableFrom(type));
    }

    Thing create(Site site, Class<?> type) {
        if (program.isOwn(type)) {
            Instance instance = new Instance(type);
            startIfAction(site, instance);
            if (TypeOf.class.isAssignableFrom(type)) {
                interpreter.roots().decode(type.getGenericSuperclass(), site);
            }
            return instance;
        }
        boolean container = Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
        return container ? IterationOrder.container(site, type, interpreter.flow()) : new Thing.Foreign(type);
    }

    void call(Site site, Call call, List<Flow> operands, Flow result) {
        if (call.kind() == Call.Kind.NEW) {
            Thing made = create(site, call.owner());
            List<Flow> withReceiver = new ArrayList<>(operands);
            withReceiver.addFirst(interpreter.flow().add(made));
            result.add(made);
            call(site, new Call(Call.Kind.EXACT, call.owner(), call.name(), call.type()), withReceiver, result);
            return;
        }
        if ((program.isOwn(call.owner()) || call.owner().isEnum())
                && program.reflected(call.owner(), call.name() + call.type().descriptorString())
                        instanceof Method method) {
            interpreter.keys().declare(Members.typeOf(method::getGenericReturnType), result);
        }
        Body body = program.resolve(call.owner(), call);
        if (body != null && (call.kind() != Call.Kind.VIRTUAL || cannotBeOverridden(call.owner(), body))) {
            enter(site, body, operands, result);
            return;
        }
        Flow receivers = interpreter.flow();
        if (call.kind() == Call.Kind.VIRTUAL) {
            narrow(site, operands.getFirst(), call.owner(), receivers);
            receivers.each(receiver -> callOn(site, receiver, call, operands, result));
        }
        if (call.owner().isAnnotationPresent(AgentDefinition.class)) {
            interpreter.roots().decodeResult(call, site);
            result.add(Plain.OPAQUE);
        } else if (body == null && !isDeclaredByApplication(call)) {
            interpreter.library().call(site, call, operands, result);
            return;
        }
        // Values are followed through a call only if it is certain which method runs.
        uses.later(() -> {
            if (body == null
                    || receivers.things().stream()
                                    .filter(thing -> thing.ownType() != null)
                                    .count()
                            != 1) {
                operands.forEach(uses::needs);
                uses.needs(new Running(result));
            }
        });
    }

    private static boolean cannotBeOverridden(Class<?> owner, Body body) {
        return body.has(AccessFlag.PRIVATE) || body.has(AccessFlag.FINAL) || Modifier.isFinal(owner.getModifiers());
    }

    private boolean isDeclaredByApplication(Call call) {
        String method = call.name() + call.type().descriptorString();
        return program.supertypes(call.owner()).stream()
                .anyMatch(type -> program.declared(type).containsKey(method));
    }

    private void callOn(Site site, Thing receiver, Call call, List<Flow> operands, Flow result) {
        Class<?> type = receiver.ownType();
        if (type == null) {
            return;
        }
        List<Flow> arguments = operands.subList(1, operands.size());
        Body body = program.resolve(type, call);
        if (body != null) {
            Flow self = interpreter.flow().add(receiver);
            uses.passes(operands.getFirst(), self);
            operands.getFirst().each(Held.class, held -> state.narrow(held, type, self));
            enter(site, body, Stream.concat(Stream.of(self), arguments.stream()).toList(), result);
        } else if (receiver instanceof Lambda lambda && lambda.method.equals(call.name())) {
            Invocation invocation = invoke(lambda, site.mode());
            for (int i = 0;
                    i < Math.min(arguments.size(), invocation.arguments().size());
                    i++) {
                arguments.get(i).into(invocation.arguments().get(i));
            }
            invocation.result().into(result);
        } else if (call.owner() != Object.class && !Library.returnsItsOperands(call)) {
            callBack(site, receiver, _ -> true);
        }
    }

    private void enter(Site site, Body body, List<Flow> operands, Flow result) {
        Interpreter.Activation callee = interpreter.enter(
                body, site.giving(result), body.isTrivial() || body.isGeneratedForRecord() ? result : null);
        List<ClassDesc> parameters = body.parameters();
        for (int i = 0; i < operands.size(); i++) {
            uses.passes(operands.get(i), callee.parameter(i));
            if (!parameters.get(i).isPrimitive()) {
                operands.get(i).into(callee.parameter(i));
            }
        }
        callee.returned().into(result);
        uses.passes(callee.returned(), result);
        uses.passes(new Running(result), new Running(callee));
    }

    /** A lambda belongs to the place where it was written, but runs in the mode of whoever calls it. */
    private Invocation invoke(Lambda lambda, Mode mode) {
        Invocation known = invocations.get(List.of(lambda, mode));
        if (known != null) {
            return known;
        }
        Call target = lambda.target;
        List<Flow> operands = new ArrayList<>(
                mode == Mode.REPLAY && !lambda.site.suppressed() && takesItems(lambda)
                        ? interpreter.captures().keptBetweenCalls(lambda.captured)
                        : lambda.captured);
        List<Flow> arguments = new ArrayList<>();
        Site site = lambda.site.in(mode);
        for (int i = operands.size() - target.firstArgument(); i < target.type().parameterCount(); i++) {
            Class<?> type = i < 0 ? target.owner() : program.type(target.type().parameterType(i));
            arguments.add(interpreter.flow());
            operands.add(interpreter.flow());
            narrow(site, arguments.getLast(), type, operands.getLast());
        }
        Invocation invocation = new Invocation(arguments, interpreter.flow());
        invocations.put(List.of(lambda, mode), invocation);
        call(site, target, operands, invocation.result());
        invocation.result().into(lambda.results);
        uses.passes(invocation.result(), lambda.results);
        uses.passes(new Running(lambda), new Running(invocation.result()));
        uses.passes(new Running(invocation.result()), invocation.result());
        return invocation;
    }

    private static boolean takesItems(Lambda lambda) {
        return lambda.type.getName().matches("java\\.util\\.function\\.\\w*(Function|Consumer|Predicate|Operator)");
    }

    boolean isCalled(Lambda lambda) {
        return Stream.of(Mode.values()).anyMatch(mode -> invocations.containsKey(List.of(lambda, mode)));
    }

    /** Passes on what can be of a type. That tells what an opaque value may be. */
    void narrow(Site site, Flow value, Class<?> type, Flow narrowed) {
        value.each(thing -> {
            switch (thing) {
                case Held held -> state.narrow(held, type, narrowed);
                case Plain plain
                when plain == Plain.OPAQUE -> {
                    narrowed.add(thing);
                    if (program.isOwn(type) || type.isInterface()) {
                        stored(site, type).into(narrowed);
                    } else if (type.isEnum()) {
                        narrowed.add(new Thing.Foreign(type));
                    }
                }
                default -> {
                    if (thing.mayBe(type)) {
                        narrowed.add(thing);
                    }
                }
            }
        });
    }

    private Flow stored(Site site, Class<?> type) {
        return storedByType.computeIfAbsent(List.of(storeOf(site), type), _ -> {
            Flow ofType = interpreter.flow();
            storeOf(site).into(ofType, thing -> thing.isOwn(type));
            return ofType;
        });
    }

    /** Notes that a value was put into a collection or array, which calls only its most basic methods. */
    void store(Site site, Flow value) {
        value.each(thing -> {
            if (thing.ownType() != null) {
                storeOf(site).add(thing);
                if (thing instanceof Instance) {
                    callBack(site, thing, type -> type == Object.class || type == Comparable.class);
                }
            }
        });
    }

    /** Notes that a library got a value, and may call every method of it that it knows. */
    void handOver(Site site, Flow value) {
        value.each(thing -> {
            if (thing instanceof Instance || (thing instanceof Lambda lambda && program.isOwn(lambda.type))) {
                storeOf(site).add(thing);
            }
            callBack(site, thing, _ -> true);
        });
    }

    /** Examines an effect's action as such, however it finds its way to the effect. */
    void startIfAction(Site site, Thing thing) {
        for (Class<?> action : ACTIONS) {
            if (thing.isOwn(action)) {
                callBackAs(site.in(Mode.EFFECT), thing, action);
            }
        }
    }

    private void callBack(Site site, Thing thing, Predicate<Class<?>> knows) {
        Class<?> own = thing.ownType();
        if (own != null) {
            for (Class<?> type : program.supertypes(own)) {
                if (!program.isOwn(type) && !ACTIONS.contains(type) && knows.test(type)) {
                    callBackAs(site, thing, type);
                }
            }
        }
    }

    private void callBackAs(Site site, Thing thing, Class<?> known) {
        if (!calledBack.add(List.of(thing, known, site.mode(), site.suppressed()))) {
            return;
        }
        if (thing instanceof Lambda lambda && known != Object.class) {
            Invocation invocation = invoke(lambda, site.mode());
            invocation.arguments().forEach(argument -> argument.add(Plain.OPAQUE));
            store(site, invocation.result());
        } else if (thing instanceof Instance instance) {
            for (Body body : program.overriding(instance.type(), known)) {
                if (!body.isGeneratedForRecord()) {
                    callFromOutside(site, body, instance);
                }
            }
        }
    }

    /** Examines a method that Weir or a library calls, with arguments about which only the types are known. */
    void callFromOutside(@Nullable Site caller, Body body, Instance receiver) {
        Interpreter.Activation callee = interpreter.enter(body, caller, null);
        Site site = caller != null ? caller : new Site(body, body.firstLine(), Mode.REPLAY, false, null);
        callee.parameter(0).add(receiver);
        List<ClassDesc> parameters = body.parameters();
        for (int i = 1; i < parameters.size(); i++) {
            narrow(site, interpreter.flow().add(Plain.OPAQUE), program.type(parameters.get(i)), callee.parameter(i));
        }
        store(site, callee.returned());
        uses.needs(callee.returned());
    }

    /** Calls a method without arguments on one of the application's objects. Returns false if it has none. */
    boolean callIfOwn(Site site, Instance receiver, String nameAndDescriptor) {
        Body body = program.resolve(receiver.type(), nameAndDescriptor);
        if (body != null) {
            Flow result = site.result();
            Interpreter.Activation callee = interpreter.enter(body, site, body.isGeneratedForRecord() ? result : null);
            callee.parameter(0).add(receiver);
            if (result == null) {
                uses.needs(callee.returned());
            } else {
                uses.passes(callee.returned(), result);
            }
        }
        return body != null;
    }

    void decode(Site site, Flow literals) {
        literals.each(Thing.Literal.class, literal -> interpreter.roots().decode(literal.type(), site));
    }

    private Flow storeOf(Site site) {
        return site.mode().matters() ? stored : storedForEffects;
    }
}

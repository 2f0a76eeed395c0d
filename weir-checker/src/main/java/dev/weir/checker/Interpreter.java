package dev.weir.checker;

import static java.util.Objects.requireNonNullElse;

import dev.weir.checker.Thing.Lambda;
import dev.weir.checker.Thing.Plain;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewMultiArrayInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewPrimitiveArrayInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Parameter;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Follows the code that agents can reach, and connects the {@link Flow} of each value to those that it comes from.
 * Which method a call reaches depends on those flows, so both grow together until nothing is added.
 */
final class Interpreter {
    private final Queue<Runnable> work = new ArrayDeque<>();
    private final Map<Key, Activation> activations = new HashMap<>();
    private final Program program;
    private final List<Class<?>> agents;
    private final Suppressions suppressions;
    private final SharedState state;
    private final Fields fields;
    private final Dispatch dispatch;
    private final Roots roots;
    private final Library library;
    private final Report report;
    private final Uses uses = new Uses();
    private final Captures captures;
    private final HashedKeys keys;

    /** The variant tells apart copies of one method: the field of a slice, or the call of a trivial method. */
    private record Key(
            Body body,
            Mode mode,
            boolean suppressed,
            @Nullable Object variant) {}

    /** The values of one method in one mode, by the ids of their steps. */
    final class Activation {
        private final Map<Integer, Flow> values = new HashMap<>();
        private final Flow returned = flow();

        Flow parameter(int index) {
            return value(Step.parameter(index));
        }

        Flow returned() {
            return returned;
        }

        Flow value(int id) {
            return values.computeIfAbsent(id, _ -> id == Step.CAUGHT ? flow().add(Plain.OPAQUE) : flow());
        }

        private Flow anyOf(Set<Integer> ids) {
            if (ids.size() == 1) {
                return value(ids.iterator().next());
            }
            Flow any = flow();
            for (int id : ids) {
                value(id).into(any);
                uses.passes(value(id), any);
            }
            return any;
        }
    }

    Interpreter(Program program, List<Class<?>> agents, Report report) {
        this.program = program;
        this.agents = agents;
        suppressions = new Suppressions(program, report);
        this.report = report;
        captures = new Captures(this, agents, uses);
        IdentityHashes hashes = new IdentityHashes(program);
        keys = new HashedKeys(hashes);
        state = new SharedState(program, report, this::valueOf);
        fields = new Fields(this, program, agents, suppressions, state, report);
        dispatch = new Dispatch(this, program, state);
        roots = new Roots(this, program, dispatch, fields);
        library = new Library(program, dispatch, state, hashes, keys, new Logging(uses, fields), report);
    }

    void run() {
        agents.forEach(roots::addAgent);
        finishWork();
        uses.settle();
        captures.mark();
        finishWork();
        state.reportReadsOfWhatEffectsChange();
        report.decide(uses);
    }

    private void finishWork() {
        while (!work.isEmpty()) {
            work.remove().run();
        }
    }

    private Flow valueOf(Field field) {
        return fields.valueOf(field);
    }

    Uses uses() {
        return uses;
    }

    Captures captures() {
        return captures;
    }

    HashedKeys keys() {
        return keys;
    }

    Flow flow() {
        return new Flow(work);
    }

    Library library() {
        return library;
    }

    Roots roots() {
        return roots;
    }

    /** Examines a method, unless that was done in the caller's mode. Weir itself is the caller of a root. */
    Activation enter(Body body, @Nullable Site caller, @Nullable Object variant) {
        return enter(body, caller, variant, _ -> true);
    }

    /** Examines the part of a static initializer that makes the field's value. */
    void initialize(Field field, Site reader) {
        Body body = program.declared(field.getDeclaringClass()).get("<clinit>()V");
        Site caller = reader.in(reader.mode().setup());
        if (body != null && !activations.containsKey(new Key(body, caller.mode(), caller.suppressed(), field))) {
            enter(body, caller, field, Slice.of(body, field.getName())::contains);
        }
    }

    private Activation enter(Body body, @Nullable Site caller, @Nullable Object variant, Predicate<Integer> wanted) {
        Mode mode = caller == null ? Mode.REPLAY : caller.mode();
        Key key = new Key(body, mode, caller != null && caller.suppressed(), variant);
        return activations.computeIfAbsent(key, _ -> {
            Activation activation = new Activation();
            work.add(() -> {
                Site entry = new Site(body, body.firstLine(), mode, key.suppressed(), caller);
                Site start = entry.suppressedIf(suppressions.coversMethod(entry));
                Set<Integer> covered = suppressions.coveredInitializers(start);
                declareParameters(body, activation);
                Step previous = null;
                for (Step step : body.steps()) {
                    if (wanted.test(step.id())) {
                        Site site = start.at(step.line()).suppressedIf(covered.contains(step.id()));
                        interpret(step, previous, site, activation);
                    }
                    previous = step;
                }
            });
            return activation;
        });
    }

    private void declareParameters(Body body, Activation activation) {
        Executable method = program.reflected(body.owner(), body.nameAndDescriptor());
        if (method != null) {
            int index = body.parameters().size() - method.getParameterCount();
            for (Parameter parameter : method.getParameters()) {
                keys.declare(Members.typeOf(parameter::getParameterizedType), activation.parameter(index++));
            }
        }
    }

    private void interpret(Step step, @Nullable Step previous, Site site, Activation activation) {
        List<Flow> operands = step.operands().stream().map(activation::anyOf).toList();
        Flow result = activation.value(step.id());
        StepUses.note(uses, site.body(), step, operands, activation);
        switch (step.instruction()) {
            case InvokeInstruction invoke -> {
                Call call = callOf(invoke);
                dispatch.call(
                        site,
                        call,
                        program.isOwn(call.owner())
                                ? captures.handedOn(site, step, operands, activation::value)
                                : operands,
                        result);
            }
            case InvokeDynamicInstruction invoke ->
                link(invoke, site, captures.handedOn(site, step, operands, activation::value), result);
            case FieldInstruction access -> fields.access(site, access, operands, result);
            case NewObjectInstruction creation ->
                result.add(
                        dispatch.create(site, program.type(creation.className().asSymbol())));
            case NewPrimitiveArrayInstruction _, NewReferenceArrayInstruction _, NewMultiArrayInstruction _ ->
                result.add(arrayOf(step, previous));
            case ArrayLoadInstruction _ -> {
                state.readPart(site, operands.getFirst(), result);
                result.add(Plain.OPAQUE);
            }
            case ArrayStoreInstruction _ -> {
                state.change(site, operands.getFirst(), "An assignment");
                dispatch.store(site, operands.getLast());
                operands.getFirst()
                        .each(Thing.Array.class, array -> operands.getLast().into(array.elements()));
            }
            case TypeCheckInstruction cast
            when cast.opcode() == Opcode.CHECKCAST ->
                dispatch.narrow(
                        site, operands.getFirst(), program.type(cast.type().asSymbol()), result);
            case ConstantInstruction constant
            when constant.constantValue() instanceof ClassDesc literal ->
                result.add(new Thing.Literal(program.type(literal)));
            case ConstantInstruction constant
            when constant.constantValue() instanceof String text && Formats.isLocalized(text) ->
                result.add(new Thing.Format(text));
            case ReturnInstruction _ -> operands.forEach(value -> value.into(activation.returned()));
            case ThrowInstruction _ -> dispatch.handOver(site, operands.getFirst());
            default -> {}
        }
    }

    private Thing arrayOf(Step creation, @Nullable Step previous) {
        int length = previous != null
                        && creation.operands().equals(List.of(Set.of(previous.id())))
                        && previous.instruction() instanceof ConstantInstruction constant
                        && constant.constantValue() instanceof Integer number
                ? number
                : Integer.MAX_VALUE;
        return length == 0 ? Plain.FROZEN : new Thing.Array(length, flow());
    }

    private Call callOf(InvokeInstruction invoke) {
        Call.Kind kind = switch (invoke.opcode()) {
            case INVOKESTATIC -> Call.Kind.STATIC;
            case INVOKESPECIAL -> Call.Kind.EXACT;
            default -> Call.Kind.VIRTUAL;
        };
        return new Call(
                kind, program.type(invoke.owner().asSymbol()), invoke.name().stringValue(), invoke.typeSymbol());
    }

    private void link(InvokeDynamicInstruction invoke, Site site, List<Flow> operands, Flow result) {
        String name = invoke.name().stringValue();
        switch (invoke.bootstrapMethod().owner().displayName()) {
            case "LambdaMetafactory" -> {
                DirectMethodHandleDesc handle =
                        (DirectMethodHandleDesc) invoke.bootstrapArgs().get(1);
                Call.Kind kind = switch (handle.kind()) {
                    case STATIC, INTERFACE_STATIC -> Call.Kind.STATIC;
                    case SPECIAL, INTERFACE_SPECIAL -> Call.Kind.EXACT;
                    case CONSTRUCTOR -> Call.Kind.NEW;
                    default -> Call.Kind.VIRTUAL;
                };
                Call target = new Call(
                        kind,
                        program.type(handle.owner()),
                        handle.methodName(),
                        MethodTypeDesc.ofDescriptor(handle.lookupDescriptor()));
                Lambda lambda = new Lambda(
                        site,
                        program.type(invoke.typeSymbol().returnType()),
                        name,
                        target,
                        operands,
                        program.type(((MethodTypeDesc) invoke.bootstrapArgs().get(2)).returnType()),
                        flow());
                uses.passes(lambda.results, result);
                uses.later(() -> {
                    if (!dispatch.isCalled(lambda)) {
                        uses.passAll(operands, result);
                    }
                });
                dispatch.startIfAction(site, lambda);
                result.add(lambda);
            }
            case "StringConcatFactory" -> {
                uses.passAll(operands, result);
                operands.forEach(operand -> library.print(site.giving(result), operand));
            }
            case "ObjectMethods" -> {
                uses.passAll(operands, result);
                // A record's generated toString has no line worth showing, so its caller's is blamed.
                Site caller = requireNonNullElse(site.caller(), site);
                if (name.equals("toString")) {
                    fields.componentsOf(site.body().owner()).forEach(component -> library.print(caller, component));
                } else {
                    fields.componentsOf(site.body().owner()).forEach(component -> dispatch.store(site, component));
                }
            }
            default -> {
                uses.passAll(operands, result);
                result.add(Plain.OPAQUE);
            }
        }
    }
}

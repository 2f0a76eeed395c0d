package dev.weir.state.rest;

import dev.weir.state.bytecode.Body;
import dev.weir.state.value.Immutables;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Walks the code that runs before the first read of an input, and collects the agent's fields that it uses. Only code
 * that is handed the agent can use them, so any use of the agent that the walk cannot follow counts as one of all.
 */
final class StartCheck {
    private enum Outcome {
        MAY_USE_FIELDS,
        /** It does not go on before it has read an input. */
        READS,
        GOES_ON
    }

    private record Visit(Scope scope, boolean isInProducer) {}

    private final Map<Visit, Outcome> outcomes = new HashMap<>();

    private final Set<String> used = new TreeSet<>();

    private StartCheck() {}

    /** Returns null if it may use any. */
    static @Nullable Set<String> fieldsUsedBy(@Nullable Scope method) {
        try {
            StartCheck check = new StartCheck();
            return check.walk(method, false) == Outcome.MAY_USE_FIELDS ? null : check.used;
        } catch (TypeNotPresentException | LinkageError fieldOfMissingClass) {
            return null;
        }
    }

    private Outcome walk(@Nullable Scope scope, boolean isInProducer) {
        if (scope == null) {
            return Outcome.MAY_USE_FIELDS;
        }
        Visit visit = new Visit(scope, isInProducer);
        Outcome known = outcomes.putIfAbsent(visit, Outcome.GOES_ON);
        if (known != null) {
            return known;
        }
        Body body = scope.body;
        Outcome outcome = Outcome.READS;
        BitSet reached = new BitSet();
        Deque<Integer> ahead = new ArrayDeque<>(List.of(0));
        while (!ahead.isEmpty()) {
            int at = ahead.pop();
            if (reached.get(at)) {
                continue;
            }
            reached.set(at);
            Outcome step = step(scope, at, isInProducer);
            if (step == Outcome.MAY_USE_FIELDS) {
                outcome = step;
                break;
            }
            if (mayThrowBeforeRead(scope, at)) {
                ahead.addAll(body.flow().handlers(at));
            }
            if (step == Outcome.GOES_ON) {
                ahead.addAll(body.flow().successors(at));
                outcome = body.flow().successors(at).isEmpty() ? step : outcome;
            }
        }
        outcomes.put(visit, outcome);
        return outcome;
    }

    private Outcome step(Scope scope, int at, boolean isInProducer) {
        Instruction instruction = scope.body.instruction(at);
        List<Role> operands = scope.operands(at);
        if (operands.stream().noneMatch(Role::isTracked) || instruction instanceof BranchInstruction) {
            return Outcome.GOES_ON;
        }
        if (instruction instanceof FieldInstruction field) {
            return goesOnIf(operands.getFirst() == Role.AGENT
                    && operands.stream().skip(1).noneMatch(Role::isTracked)
                    && use(scope.body, field));
        }
        if (scope.body.lambdaAt(at) != null) {
            return goesOnIf(isHarmlessLambda(scope, at));
        }
        boolean hasOnlyStreams = operands.stream().filter(Role::isTracked).allMatch(Role::isStream);
        if (instruction.opcode() == Opcode.ARETURN) {
            // The caller keeps track only of what is declared to hold a stream.
            return goesOnIf(hasOnlyStreams && Scope.holdsStream(scope.body.load(scope.body.returnType())));
        }
        return switch (StreamCall.at(new Site(scope.body, at))) {
            case OPERATOR, LIMIT, VIEW, ITERATOR, CLOSE, RECORD -> goesOnIf(hasOnlyStreams);
            case HAS_NEXT, DRAIN ->
                isInProducer && hasOnlyStreams && operands.getFirst() == Role.INPUT
                        ? Outcome.READS
                        : Outcome.MAY_USE_FIELDS;
            case PRODUCE, READ -> Outcome.MAY_USE_FIELDS;
            case UNKNOWN -> walk(scope.callee(at), isInProducer);
        };
    }

    /** A function that is only given an input's items runs after the read. Any other may run at once. */
    private boolean isHarmlessLambda(Scope scope, int at) {
        boolean takesItems = true;
        boolean isProducer = true;
        for (int use : scope.body.usesOf(at)) {
            StreamCall call = StreamCall.at(new Site(scope.body, use));
            takesItems &= (call == StreamCall.OPERATOR || call == StreamCall.DRAIN)
                    && scope.operands(use).getFirst() == Role.INPUT
                    && scope.makerOfLast(use) == at;
            isProducer &= call == StreamCall.PRODUCE && scope.makerOfLast(use) == at;
        }
        return takesItems || walk(scope.lambda(at), isProducer) != Outcome.MAY_USE_FIELDS;
    }

    private static boolean mayThrowBeforeRead(Scope scope, int at) {
        Instruction instruction = scope.body.instruction(at);
        return switch (StreamCall.at(new Site(scope.body, at))) {
            case ITERATOR, HAS_NEXT, DRAIN -> scope.operands(at).getFirst() != Role.INPUT;
            default ->
                !(instruction instanceof LoadInstruction || instruction instanceof StoreInstruction)
                        && scope.body.lambdaAt(at) == null;
        };
    }

    /** Notes a field, and returns false if other fields may be reached through it. */
    private boolean use(Body body, FieldInstruction access) {
        for (Class<?> owner = body.load(access.owner().asSymbol()); owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (access.name().equalsString(field.getName())) {
                    if (!Modifier.isFinal(field.getModifiers())
                            || !Immutables.isAlwaysImmutable(field.getGenericType())) {
                        used.add(field.getName());
                    }
                    return !Modifier.isTransient(field.getModifiers()) && isPlainData(field.getGenericType());
                }
            }
        }
        return false;
    }

    private static boolean isPlainData(Type type) {
        if (Immutables.isAlwaysImmutable(type)) {
            return true;
        }
        return switch (type) {
            case ParameterizedType generic
            when generic.getRawType() instanceof Class<?> raw ->
                raw.getPackageName().equals("java.util")
                        && (Collection.class.isAssignableFrom(raw) || Map.class.isAssignableFrom(raw))
                        && Arrays.stream(generic.getActualTypeArguments()).allMatch(StartCheck::isPlainData);
            case Class<?> plain ->
                plain == StringBuilder.class || (plain.isArray() && isPlainData(plain.componentType()));
            default -> false;
        };
    }

    private static Outcome goesOnIf(boolean isHarmless) {
        return isHarmless ? Outcome.GOES_ON : Outcome.MAY_USE_FIELDS;
    }
}

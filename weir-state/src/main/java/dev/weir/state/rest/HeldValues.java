package dev.weir.state.rest;

import dev.weir.state.bytecode.Body;
import dev.weir.state.bytecode.Origin;
import dev.weir.state.value.Immutables;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Set;
import java.util.function.IntPredicate;

/** Tells which values of one frame are as good as ever when running the producer again has made them anew. */
final class HeldValues {
    private static final Set<String> IMMUTABLE_COLLECTIONS = Set.of(
            "java/util/List.of",
            "java/util/List.copyOf",
            "java/util/Set.of",
            "java/util/Set.copyOf",
            "java/util/Map.of",
            "java/util/Map.copyOf",
            "java/util/stream/Stream.toList");

    private final Body body;
    private final IntPredicate isCheckedParameter;
    private final Set<Origin> stream;

    HeldValues(Body body, IntPredicate isCheckedParameter, Set<Origin> stream) {
        this.body = body;
        this.isCheckedParameter = isCheckedParameter;
        this.stream = stream;
    }

    /** Whether it is the agent, the emitter, or something else that the producer captured or a caller vouches for. */
    boolean isChecked(Set<Origin> value) {
        return value.stream().allMatch(this::isChecked);
    }

    boolean isRebuilt(Set<Origin> value) {
        return value.stream().allMatch(this::isRebuilt);
    }

    boolean isImmutable(Set<Origin> value, Type declared) {
        return Immutables.isAlwaysImmutable(declared)
                || (declared instanceof ParameterizedType generic
                        && value.stream().allMatch(this::isImmutableCollection)
                        && Arrays.stream(generic.getActualTypeArguments()).allMatch(Immutables::isAlwaysImmutable));
    }

    private boolean isChecked(Origin origin) {
        return switch (origin) {
            case Origin.Parameter parameter -> isCheckedParameter.test(parameter.index());
            // An inner class keeps what it captured in these fields.
            case Origin.Result(int at, var _) ->
                body.instruction(at) instanceof FieldInstruction field
                        && field.opcode() == Opcode.GETFIELD
                        && field.name().stringValue().matches("(this|val)\\$.*")
                        && !body.flow().isInLoop(at)
                        && isChecked(body.operands(at).getFirst());
            case Origin.Caught _ -> false;
        };
    }

    private boolean isRebuilt(Origin origin) {
        if (isChecked(origin) || stream.contains(origin) || Immutables.isAlwaysImmutable(body.load(origin.type()))) {
            return true;
        }
        // A lambda that is made in a loop may capture its own predecessor.
        return origin instanceof Origin.Result(int at, var _)
                && (body.instruction(at) instanceof ConstantInstruction
                        || (body.lambdaAt(at) != null
                                && !body.flow().isInLoop(at)
                                && body.operands(at).stream().allMatch(this::isRebuilt)));
    }

    private boolean isImmutableCollection(Origin origin) {
        return origin instanceof Origin.Result(int at, var _)
                && body.instruction(at) instanceof InvokeInstruction call
                && IMMUTABLE_COLLECTIONS.contains(
                        call.owner().asInternalName() + "." + call.name().stringValue());
    }
}

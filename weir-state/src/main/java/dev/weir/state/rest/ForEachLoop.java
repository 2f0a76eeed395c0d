package dev.weir.state.rest;

import dev.weir.state.bytecode.Body;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.LoadInstruction;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Recognizes what compilers make of a for-each loop. */
final class ForEachLoop {
    private ForEachLoop() {}

    /**
     * Returns the call of {@code hasNext} at which the loop waits. That is null unless the iterator has one other use: a
     * {@code next} that directly follows it, and so never waits.
     */
    static @Nullable Site readOf(Site iterator) {
        Body body = iterator.body();
        List<Site> uses = body.usesOf(iterator.at()).stream()
                .map(at -> new Site(body, at))
                .toList();
        Site test = only(uses, "hasNext");
        Site next = only(uses, "next");
        if (uses.size() != 2 || test == null || next == null) {
            return null;
        }
        int branch = test.at() + 1;
        Opcode opcode = body.instruction(branch).opcode();
        if (opcode != Opcode.IFEQ && opcode != Opcode.IFNE) {
            return null;
        }
        int start = body.flow().successors(branch).get(opcode == Opcode.IFEQ ? 0 : 1);
        boolean isDirect = start < next.at()
                && IntStream.range(start, next.at()).allMatch(at -> body.instruction(at) instanceof LoadInstruction);
        boolean hasOtherEntry = body.positions()
                .filter(at -> at != branch && (at < start || at >= next.at()))
                .anyMatch(at -> body.flow().successors(at).stream().anyMatch(to -> start <= to && to <= next.at()));
        return isDirect && !hasOtherEntry ? test : null;
    }

    private static @Nullable Site only(List<Site> uses, String name) {
        return uses.stream()
                .filter(use -> use.calledName().equals(name))
                .filter(use ->
                        use.operands().size() == 1 && use.operands().getFirst().size() == 1)
                .findFirst()
                .orElse(null);
    }
}

package dev.weir.state.rest;

import dev.weir.state.bytecode.Body;
import dev.weir.state.bytecode.Origin;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Checks that the frames of a producer hold the same at every read of its loop as they did at the first. */
final class LoopCheck {
    private static final Set<String> LOOPS = Set.of("iterator", "forEach", "fold", "transferTo");

    private LoopCheck() {}

    /** @param calls from the one that starts the loop out to the producer's own code */
    static @Nullable String obstacle(List<Site> calls) {
        Site loop = calls.getFirst();
        Site read = loop.calledName().equals("iterator") ? ForEachLoop.readOf(loop) : loop;
        if (read == null
                || !LOOPS.contains(loop.calledName())
                || loop.operands().isEmpty()) {
            return "the input is read at " + loop.place()
                    + " in a way that cannot be resumed. Read it with a for-each loop, forEach or fold";
        }
        for (int i = 0; i < calls.size(); i++) {
            Site call = calls.get(i);
            if (i > 0 && !callsDirectly(call, calls.get(i - 1).body())) {
                return "the read at " + loop.place() + " is inside a function that is called at " + call.place()
                        + ". Move its loop into the producer, or into a method that the producer calls";
            }
            if (call.body().flow().isInLoop(call.at())) {
                return "the read at " + loop.place() + " is inside another loop" + (i == 0 ? "" : " at " + call.place())
                        + ". Read the input in one loop";
            }
        }
        List<Set<Origin>> streams = streamIn(calls);
        // The parameters of the producer are its emitter and what it captured, which the engine checks by value.
        IntPredicate isChecked = _ -> true;
        for (int i = calls.size() - 1; i >= 0; i--) {
            Site waiting = i == 0 ? read : calls.get(i);
            HeldValues held = new HeldValues(waiting.body(), isChecked, streams.get(i));
            String obstacle = obstacleIn(waiting, held, i == 0 && !read.equals(loop), read.place());
            if (obstacle != null) {
                return obstacle;
            }
            List<Set<Origin>> arguments = waiting.operands();
            isChecked = index -> held.isRebuilt(arguments.get(index));
        }
        return null;
    }

    private static @Nullable String obstacleIn(Site site, HeldValues held, boolean hasIterator, String read) {
        Body body = site.body();
        int at = site.at();
        if (body.holdsMonitor(at)) {
            return "a lock is held across the read at " + read
                    + ". Remove synchronized, since one task of an agent runs at a time";
        }
        if (!body.waiting(at).stream().allMatch(held::isChecked)) {
            return "an unfinished expression at " + site.place() + " waits for the read at " + read
                    + ". Make the call a statement of its own, and assign its result to a variable";
        }
        List<Set<Origin>> locals = body.locals(at);
        for (int slot = 0; slot < locals.size(); slot++) {
            Set<Origin> value = locals.get(slot);
            if (!body.flow().isLiveAfter(at, slot)) {
                continue;
            }
            Body.Variable variable = body.variable(at, slot);
            boolean isSafe = (hasIterator && value.equals(site.operands().getFirst()))
                    || held.isRebuilt(value)
                    || (variable != null && held.isImmutable(value, variable.type()));
            if (!isSafe || body.flow().isAssignedInLoop(at, slot)) {
                return describe(variable, value, body) + " lives across the read at " + read
                        + ". Keep it in a field, or carry it with fold";
            }
        }
        return null;
    }

    private static String describe(Body.@Nullable Variable variable, Set<Origin> value, Body body) {
        if (variable == null) {
            return "a variable of type "
                    + value.stream()
                            .map(origin -> origin.type().displayName())
                            .sorted()
                            .findFirst()
                            .orElse("Object");
        }
        return variable.name().equals("this")
                ? "an object of " + body.owner().getName()
                : "the variable " + variable.name();
    }

    /** Otherwise frames are missing between the two, and those may hold a loop or any value. */
    private static boolean callsDirectly(Site caller, Body callee) {
        return caller.instruction() instanceof InvokeInstruction call
                && callee.nameAndDescriptor()
                        .equals(call.name().stringValue() + call.type().stringValue())
                && callee.has(AccessFlag.STATIC) == (call.opcode() == Opcode.INVOKESTATIC);
    }

    /** Returns, for each frame, the origin of the stream that is read, or nothing where that is not certain. */
    private static List<Set<Origin>> streamIn(List<Site> calls) {
        List<Set<Origin>> streams = new ArrayList<>();
        int index = 0;
        for (Site call : calls) {
            Set<Origin> stream = index < 0 ? Set.of() : call.operands().get(index);
            streams.add(stream.size() == 1 ? stream : Set.of());
            index = stream.size() == 1 && stream.iterator().next() instanceof Origin.Parameter passed
                    ? passed.index()
                    : -1;
        }
        return streams;
    }
}

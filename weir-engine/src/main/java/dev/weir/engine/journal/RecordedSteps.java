package dev.weir.engine.journal;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a constructor, or a task before its first read, was given. With that it can run again and repeat nothing.
 *
 * @param entries notes, operations begun and their outcomes, in their order. Operations are numbered from 0
 * @param names the fields that the code may use, or null for all
 * @param fields those fields as the code found them, by how many outcomes it had got by then
 */
public record RecordedSteps(List<Entry> entries, @Nullable List<String> names, NavigableMap<Integer, byte[]> fields) {
    public static final RecordedSteps NONE = new RecordedSteps(List.of(), List.of(), Collections.emptyNavigableMap());

    static void write(Out out, RecordedSteps steps) {
        out.list(steps.entries, Entries::write)
                .optional(steps.names, (o, names) -> o.list(names, Out::text))
                .number(steps.fields.size());
        steps.fields.forEach((outcomes, bytes) -> out.number(outcomes).bytes(bytes));
    }

    static RecordedSteps read(In in) {
        RecordedSteps steps =
                new RecordedSteps(in.list(Entries::read), in.optional(i -> i.list(In::text)), new TreeMap<>());
        for (int left = in.count(); left > 0; left--) {
            steps.fields.put((int) in.number(), in.bytes());
        }
        return steps;
    }
}

package dev.weir.engine.execution;

import dev.weir.engine.journal.Checkpoint;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a dry run has got to.
 *
 * @param checkpoint whole, if one can be taken there
 * @param obstacle why none can
 * @param isBusy whether that is because of a task or an operation, rather than a field
 * @param fields the digests of the fields that have one, if there is no checkpoint
 * @param openCalls the methods of the unfinished calls, by their numbers
 */
public record Inspection(
        @Nullable Checkpoint checkpoint,
        @Nullable String obstacle,
        boolean isBusy,
        Map<String, Integer> fields,
        NavigableMap<Long, String> openCalls) {
    /** Names a field that both have, with other content, if any. */
    public static Optional<String> differingField(Map<String, Integer> some, Map<String, Integer> others) {
        return some.keySet().stream()
                .filter(name -> others.containsKey(name) && !Objects.equals(some.get(name), others.get(name)))
                .sorted()
                .findFirst();
    }
}

package dev.weir.engine.execution;

import dev.weir.state.bytecode.CodeDigest;
import dev.weir.state.fields.FieldCodec;
import dev.weir.state.fields.StateException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** The class that implements an agent type, with what has been found out about it. Thread-safe. */
public final class AgentCode {
    private static final int REPORTS_MAX = 64;

    private final Class<?> implementation;
    private final FieldCodec fields;

    private final Set<String> reported = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean warm = new AtomicBoolean();

    AgentCode(Class<?> implementation, boolean injected) {
        this.implementation = implementation;
        this.fields = FieldCodec.of(implementation, injected);
    }

    Class<?> implementation() {
        return implementation;
    }

    public FieldCodec fields() {
        return fields;
    }

    /** The first capture is slow, and must not be one that a commit waits for. */
    void warmUp(Object agent) {
        if (!warm.get() && !warm.getAndSet(true)) {
            try {
                var _ = fields.captureFields(agent);
            } catch (StateException _) {
                // The first checkpoint reports it.
            }
        }
    }

    /** Whether no agent of this class has logged this yet. */
    boolean isFirstReport(String problem) {
        return reported.size() < REPORTS_MAX && reported.add(problem);
    }

    /** Blocks the first time. */
    public int digest() {
        return CodeDigest.of(implementation);
    }
}

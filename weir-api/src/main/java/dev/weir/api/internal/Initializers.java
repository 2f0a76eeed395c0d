package dev.weir.api.internal;

import java.util.List;

/**
 * The classes of the API that have an initializer. One whose first use came at the end of an agent's stack would fail to
 * initialize, and be lost to every agent.
 */
public final class Initializers {
    static final List<String> CLASSES = List.of(
            "AgentCallException$Reason",
            "AgentStream$State",
            "Binary",
            "DurableStreamCheckpoint",
            "DurableStreamException$Kind",
            "DurableStreamProducer",
            "DurableStreamReadOptions",
            "DurableStreamReadOptions$Live",
            "DurableStreamSlot$Source",
            "DurableStreamWriteOptions",
            "InputLoop",
            "ProducerSource",
            "RefusedException",
            "Restrict$Paths$Direction",
            "Restrict$Paths$Kind",
            "Text",
            "UByte",
            "Unit",
            "internal.EffectOptions",
            "internal.ExternalStreams$Requests",
            "internal.Hooks",
            "internal.Host",
            "internal.Sources",
            "internal.SystemGate");

    private Initializers() {}

    public static void run() {
        for (String name : CLASSES) {
            try {
                Class.forName("dev.weir.api." + name);
            } catch (ClassNotFoundException e) {
                throw new LinkageError("The API lacks " + name, e);
            }
        }
    }
}

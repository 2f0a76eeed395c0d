package dev.weir.engine.peer;

import dev.weir.engine.stream.StreamId;

/**
 * Copies one agent's stream into another's, and cancels the first if the second is ended from its reader's side. It keeps
 * no state: the tail of the target says where to go on.
 */
record Link(StreamMessaging messaging, RetryLoop retries, StreamId source, StreamId target, boolean bytes) {
    void start() {
        retries.insist(() -> messaging.extent.ask(target), this::copyAfter);
        retries.insist(
                () -> retries.whileWanted(messaging.ending.ask(target)),
                // If the copying ended the target, the source has ended and this changes nothing.
                _ -> retries.insist(() -> messaging.cancel.ask(source), _ -> {}));
    }

    private void copyAfter(StreamMessaging.Extent copied) {
        if (!copied.ended()) {
            retries.insist(
                    () -> retries.whileWanted(
                            messaging.next.ask(new StreamMessaging.Place(source, bytes, copied.tail()))),
                    load -> retries.insist(
                            () -> messaging.write.ask(new StreamMessaging.Write(
                                    new StreamMessaging.Place(target, bytes, copied.tail()), load)),
                            this::copyAfter));
        }
    }
}

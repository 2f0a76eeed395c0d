package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonArray;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** Waits for what a test cannot be told of. The test's own timeout ends a wait that is in vain. */
public final class Await {
    private Await() {}

    public static void until(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            try {
                Thread.sleep(20);
            } catch (InterruptedException e) {
                throw new AssertionError("The condition never held", e);
            }
        }
    }

    /** Long-polls a JSON stream from its start until it has {@code count} items or has ended. */
    public static List<Object> items(Weir weir, String path, int count) {
        List<Object> items = new ArrayList<>();
        for (String offset = "-1"; items.size() < count; ) {
            Reply page = weir.get(path + "?live=long-poll&offset=" + offset);
            if (page.status() != 204 && page.status() != 424) {
                page.expect(200).array().forEach(items::add);
            }
            if (page.ended()) {
                break;
            }
            offset = page.nextOffset();
        }
        return items;
    }

    /** Follows a stream by SSE to its end, through restarts. It reads nothing twice, so an item that is taken back would stay in the list. */
    public static List<Object> live(Weir weir, String path) {
        List<Object> seen = new ArrayList<>();
        AtomicReference<String> offset = new AtomicReference<>("-1");
        until(() -> {
            try (Events events = weir.request("GET", path + "?live=sse&offset=" + offset.get())
                    .events()) {
                assertThat(events.status()).isEqualTo(200);
                for (Events.Event event = events.next(); event != null; event = events.next()) {
                    if (event.type().equals("data")) {
                        new JsonArray(event.data()).forEach(seen::add);
                        offset.set(event.id());
                    } else if (event.data().contains("streamClosed")) {
                        return true;
                    }
                }
                return false;
            } catch (UncheckedIOException _) {
                return false;
            }
        });
        return seen;
    }
}

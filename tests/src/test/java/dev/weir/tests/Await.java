package dev.weir.tests;

import java.util.ArrayList;
import java.util.List;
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
            if (page.status() != 204) {
                page.expect(200).array().forEach(items::add);
            }
            if (page.closed()) {
                break;
            }
            offset = page.nextOffset();
        }
        return items;
    }
}

package filler;

import dev.weir.api.Durable;
import java.util.concurrent.locks.LockSupport;

public final class FillerAgent implements Filler {
    private int count;

    @Override
    public boolean fill(int errors) {
        return Durable.run("fill", Boolean.class, _ -> {
            Thread.ofPlatform().daemon().start(() -> {
                exhaust(errors);
                System.err.println("The heap is free again");
            });
            return true;
        });
    }

    private static void exhaust(int errors) {
        LockSupport.parkNanos(1);
        Object[] held = {};
        for (int met = 0; met < errors; ) {
            try {
                held = new Object[] {held, new byte[met == 0 ? 16_384 : met == 1 ? 256 : 0]};
            } catch (OutOfMemoryError _) {
                met++;
                LockSupport.parkNanos(20_000_000);
            }
        }
    }

    @Override
    public int count() {
        return ++count;
    }
}

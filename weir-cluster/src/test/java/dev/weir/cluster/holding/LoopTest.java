package dev.weir.cluster.holding;

import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class LoopTest {
    private static final class Unreportable extends Error {
        @Override
        public String getMessage() {
            throw new OutOfMemoryError();
        }
    }

    @Test
    void outlivesErrorsAndAFailureToReportThem() throws InterruptedException {
        Iterator<Error> errors = List.of(new Unreportable(), new StackOverflowError(), new NoClassDefFoundError())
                .iterator();
        CountDownLatch survived = new CountDownLatch(1);
        try (Loop loop = new Loop("test", Duration.ofDays(1), () -> {
            if (errors.hasNext()) {
                throw errors.next();
            }
            survived.countDown();
        })) {
            loop.start();
            survived.await();
        }
    }
}

package dev.weir.engine.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import jdk.management.VirtualThreadSchedulerMXBean;
import org.junit.jupiter.api.Test;

class CarriersTest {
    @Test
    void carriersThatGetOnAreAddedToOnlyIfAProbeWaitsForLong() {
        VirtualThreadSchedulerMXBean scheduler =
                ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
        int usual = scheduler.getParallelism();
        Carriers carriers = new Carriers(_ -> {});
        try {
            for (int round = 0; round <= 10; round++) {
                assertThat(scheduler.getParallelism()).isEqualTo(usual);
                for (int i = 0; i < 100; i++) {
                    carriers.noteWait();
                }
                carriers.run();
            }
            assertThat(scheduler.getParallelism()).isEqualTo(2 * usual);
        } finally {
            scheduler.setParallelism(usual);
        }
    }

    @Test
    void aProbeThatIsLostToLackOfMemoryAddsNoCarriersForGood() {
        VirtualThreadSchedulerMXBean scheduler =
                ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
        int usual = scheduler.getParallelism();
        AtomicBoolean heapIsFull = new AtomicBoolean(true);
        Carriers carriers = new Carriers(probe -> {
            if (heapIsFull.getAndSet(false)) {
                throw new OutOfMemoryError();
            }
            probe.run();
        });
        try {
            assertThatThrownBy(carriers::run).isInstanceOf(OutOfMemoryError.class);
            for (int round = 0; round < 10; round++) {
                carriers.run();
            }
            assertThat(scheduler.getParallelism()).isLessThanOrEqualTo(2 * usual);
        } finally {
            scheduler.setParallelism(usual);
        }
    }
}

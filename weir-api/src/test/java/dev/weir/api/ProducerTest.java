package dev.weir.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProducerTest {
    private final List<String> log = new ArrayList<>();

    private AgentStream<Integer> endless() {
        return AgentStream.produce(out -> {
            try {
                for (int n = 0; ; n++) {
                    log.add("emit " + n);
                    out.emit(n);
                }
            } catch (CancellationException e) {
                log.add("cancelled");
                throw e;
            }
        });
    }

    @Test
    void aPulledProducerRunsOneItemAtATimeAndUnwindsBeforeCloseReturns() {
        AgentStream<Integer> stream = endless();
        assertThat(log).isEmpty();

        assertThat(stream.pull()).contains(0);
        assertThat(log).containsExactly("emit 0");
        assertThat(stream.pull()).contains(1);
        stream.close();
        assertThat(log).containsExactly("emit 0", "emit 1", "cancelled");
    }

    @Test
    void aProducerClosedBeforeItsFirstReadNeverStarts() {
        endless().map(n -> n).close();

        assertThat(log).isEmpty();
    }

    @Test
    void aDrainedProducerRunsOnTheReadersThread() {
        List<Thread> threads = AgentStream.<Thread>produce(out -> out.emit(Thread.currentThread()))
                .map(thread -> thread)
                .filter(thread -> true)
                .flatMap(thread -> AgentStream.<Thread>produce(out -> {
                    out.emit(thread);
                    out.emit(Thread.currentThread());
                }))
                .toList();

        assertThat(threads).containsExactly(Thread.currentThread(), Thread.currentThread());
    }

    @Test
    void theThreadOfAPulledProducerEndsWhenItsStreamIsClosed() throws InterruptedException {
        AgentStream<Thread> stream = AgentStream.produce(out -> out.emit(Thread.currentThread()));
        Thread helper = stream.pull().orElseThrow();
        assertThat(helper.isAlive()).isTrue();
        stream.close();

        helper.join();
    }

    @ParameterizedTest
    @EnumSource
    void limitCancelsAnEndlessProducer(Mode mode) {
        assertThat(mode.read(endless().limit(2))).containsExactly(0, 1);
        assertThat(log).containsExactly("emit 0", "emit 1", "cancelled");
    }

    @ParameterizedTest
    @EnumSource
    void uncheckedFailuresReachTheReaderAsTheyAre(Mode mode) {
        RuntimeException exception = new IllegalArgumentException();
        Error error = new LinkageError();
        List<Integer> seen = new ArrayList<>();

        assertThatThrownBy(() -> mode.read(oneThenThrow(exception), seen)).isSameAs(exception);
        assertThat(seen).containsExactly(1);
        assertThatThrownBy(() -> mode.read(AgentStream.produce(out -> {
                    throw error;
                })))
                .isSameAs(error);
    }

    @ParameterizedTest
    @EnumSource
    void aCheckedFailureIsWrapped(Mode mode) {
        IOException failure = new IOException("no disk");

        assertThatThrownBy(() -> mode.read(oneThenThrow(failure)))
                .isInstanceOf(StreamFailedException.class)
                .hasMessageContaining("no disk")
                .cause()
                .isSameAs(failure);
    }

    @Test
    void aFailedProducerNeverLooksCompleted() {
        RuntimeException failure = new IllegalArgumentException();
        AgentStream<Integer> stream = oneThenThrow(failure);

        assertThat(stream.pull()).contains(1);
        assertThatThrownBy(stream::pull).isSameAs(failure);
        assertThatThrownBy(stream::pull).isSameAs(failure);
        assertThatThrownBy(stream::toList).isSameAs(failure);
    }

    @ParameterizedTest
    @EnumSource
    void aFailureDownstreamCancelsTheProducer(Mode mode) {
        AgentStream<Integer> nested = AgentStream.produce(out -> endless().forEach(out::emit));

        assertThatThrownBy(() -> mode.read(nested.map(n -> 1 / (1 - n)))).isInstanceOf(ArithmeticException.class);
        assertThat(log).containsExactly("emit 0", "emit 1", "cancelled");
    }

    @ParameterizedTest
    @EnumSource
    void aProducerThatCatchesEverythingCannotHideAFailureDownstream(Mode mode) {
        AgentStream<Integer> forgiving = AgentStream.produce(out -> {
            for (int n = 0; n < 4; n++) {
                try {
                    out.emit(n);
                } catch (RuntimeException e) {
                    log.add("skipped " + n);
                }
            }
        });
        List<Integer> seen = new ArrayList<>();

        assertThatThrownBy(() -> mode.read(forgiving.map(n -> 7 / (1 - n)), seen))
                .isInstanceOf(ArithmeticException.class);
        assertThat(seen).containsExactly(7);
        assertThat(log).containsExactly("skipped 1", "skipped 2", "skipped 3");
    }

    @Test
    void anEmitterThatOutlivesItsProducerIsRefused() {
        AtomicReference<Emitter<Integer>> leaked = new AtomicReference<>();
        AgentStream<Integer> stream = AgentStream.produce(leaked::set);

        assertThat(stream.pull()).isEmpty();
        assertThatIllegalStateException().isThrownBy(() -> leaked.get().emit(1)).withMessageContaining("returned");
    }

    @Test
    void closingAStreamWhileItsProducerRunsCancelsTheRead() {
        AtomicReference<AgentStream<Integer>> self = new AtomicReference<>();
        self.set(AgentStream.produce(out -> {
            self.get().close();
            out.emit(1);
        }));

        assertThatThrownBy(self.get()::pull).isInstanceOf(CancellationException.class);
    }

    private static AgentStream<Integer> oneThenThrow(Exception failure) {
        return AgentStream.produce(out -> {
            out.emit(1);
            throw failure;
        });
    }
}

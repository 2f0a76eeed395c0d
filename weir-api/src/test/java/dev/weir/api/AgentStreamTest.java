package dev.weir.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AgentStreamTest {
    private static final List<Consumer<AgentStream<Integer>>> HAND_OVERS = List.of(
            stream -> assertThat(stream.iterator()).hasNext(),
            AgentStream::toList,
            stream -> stream.map(n -> n),
            stream -> stream.filter(n -> true),
            stream -> stream.flatMap(List::of),
            stream -> stream.limit(1),
            stream -> stream.partition(n -> true),
            AgentStream::from);

    @Test
    void operatorsReadOnlyWhatIsAskedFor() {
        Counting source = new Counting(100);
        AgentStream<Integer> stream = source.stream()
                .map(n -> n * 10)
                .filter(n -> n >= 20)
                .flatMap(n -> List.of(n, n + 1))
                .limit(50)
                .partition(n -> true)
                .matching();
        assertThat(source.taken).isZero();

        assertThat(stream.pull()).contains(20);
        assertThat(stream.pull()).contains(21);
        assertThat(source.taken).isEqualTo(3);
    }

    @Test
    void aStreamThatWasHandedOverRefusesEveryOtherReader() {
        for (Consumer<AgentStream<Integer>> first : HAND_OVERS) {
            AgentStream<Integer> stream = AgentStream.of(1, 2, 3);
            first.accept(stream);

            assertThatIllegalStateException().isThrownBy(stream::pull).withMessageContaining("already has a reader");
            for (Consumer<AgentStream<Integer>> second : HAND_OVERS) {
                assertThatIllegalStateException()
                        .isThrownBy(() -> second.accept(stream))
                        .withMessageContaining("already has a reader");
            }
        }
    }

    @Test
    void aReadDuringAReadIsRefused() {
        AtomicReference<AgentStream<Integer>> self = new AtomicReference<>();
        self.set(AgentStream.of(1, 2).map(n -> self.get().pull().orElseThrow()));

        assertThatIllegalStateException().isThrownBy(self.get()::pull).withMessageContaining("already has a reader");
    }

    @Test
    void aClosedStreamCannotBeRead() {
        AgentStream<Integer> stream = AgentStream.of(1);
        stream.close();
        stream.close();

        assertThatIllegalStateException().isThrownBy(stream::pull).withMessageContaining("closed");
        for (Consumer<AgentStream<Integer>> use : HAND_OVERS) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> use.accept(stream))
                    .withMessageContaining("closed");
        }
    }

    @Test
    void onlyTheCurrentOwnerClosesTheSource() {
        Counting source = new Counting(3);
        AgentStream<Integer> first = source.stream();
        AgentStream<Integer> last =
                first.map(n -> n).filter(n -> true).flatMap(List::of).limit(2);

        first.close();
        assertThat(source.closed).isFalse();
        last.close();
        assertThat(source.closed).isTrue();
        assertThat(source.taken).isZero();
    }

    @Test
    void completionIsReportedOnEveryLaterPull() {
        AgentStream<Integer> stream =
                AgentStream.of(1).flatMap(n -> AgentStream.of(n, n).limit(1));

        assertThat(stream.pull()).contains(1);
        assertThat(stream.pull()).isEmpty();
        assertThat(stream.pull()).isEmpty();
    }

    @Test
    void anIteratorLooksAheadOnlyWhenAsked() {
        Counting source = new Counting(2);
        Iterator<Integer> items = source.stream().iterator();
        assertThat(source.taken).isZero();

        assertThat(items.hasNext()).isTrue();
        assertThat(items.hasNext()).isTrue();
        assertThat(items.next()).isZero();
        assertThat(source.taken).isEqualTo(1);
        assertThat(items.next()).isEqualTo(1);
        assertThatThrownBy(items::next).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void closingAnIteratedStreamStopsItsIterator() {
        Counting source = new Counting(5);
        AgentStream<Integer> stream = source.stream();
        Iterator<Integer> items = stream.iterator();
        assertThat(items.next()).isZero();
        stream.close();

        assertThat(source.closed).isTrue();
        assertThatIllegalStateException().isThrownBy(items::hasNext).withMessageContaining("closed");
    }

    @Test
    void collectionsAndArraysAreCopiedButOtherIterablesAreReadLate() {
        List<Integer> list = new ArrayList<>(List.of(1));
        Integer[] array = {1};
        AgentStream<Integer> ofList = AgentStream.from(list);
        AgentStream<Integer> ofArray = AgentStream.of(array);
        AgentStream<Integer> ofIterable =
                AgentStream.<Integer>from(() -> list.stream().iterator());
        list.add(2);
        array[0] = 2;

        assertThat(ofList.toList()).containsExactly(1);
        assertThat(ofArray.toList()).containsExactly(1);
        assertThat(ofIterable.toList()).containsExactly(1, 2);
    }

    @ParameterizedTest
    @EnumSource
    void aNullItemIsAnErrorRatherThanTheEnd(Mode mode) {
        List<AgentStream<String>> streams = List.of(
                AgentStream.of("a", null),
                AgentStream.of("a").map(item -> null),
                AgentStream.produce(out -> out.emit(null)));
        for (AgentStream<String> stream : streams) {
            assertThatNullPointerException().isThrownBy(() -> mode.read(stream)).withMessageContaining("Optional");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFunctionThatThrowsFailsTheReadAfterTheEarlierItems(Mode mode) {
        Counting source = new Counting(9);
        List<Integer> seen = new ArrayList<>();

        assertThatThrownBy(() -> mode.read(source.stream().map(n -> 6 / (2 - n)), seen))
                .isInstanceOf(ArithmeticException.class);
        assertThat(seen).containsExactly(3, 6);
        assertThat(source.closed).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void flatMapClosesEachInnerStreamBeforeItMakesTheNext(Mode mode) {
        List<Counting> inners = new ArrayList<>();
        AgentStream<Integer> stream = AgentStream.of(2, 0, 1).flatMap(size -> {
            assertThat(inners).allMatch(inner -> inner.closed);
            Counting inner = new Counting(size);
            inners.add(inner);
            return inner.stream();
        });

        assertThat(mode.read(stream)).containsExactly(0, 1, 0);
        assertThat(inners).hasSize(3).allMatch(inner -> inner.closed);
    }

    @Test
    void closingAFlatMapClosesBothLevels() {
        Counting outer = new Counting(5);
        Counting inner = new Counting(5);
        AgentStream<Integer> stream = outer.stream().flatMap(n -> inner.stream());
        assertThat(stream.pull()).contains(0);
        stream.close();

        assertThat(inner.closed).isTrue();
        assertThat(outer.closed).isTrue();
    }

    @Test
    void limitClosesItsSourceWithTheLastItem() {
        Counting source = new Counting(9);
        AgentStream<Integer> stream = source.stream().limit(2);

        assertThat(stream.pull()).contains(0);
        assertThat(source.closed).isFalse();
        assertThat(stream.pull()).contains(1);
        assertThat(source.closed).isTrue();
        assertThat(stream.pull()).isEmpty();
    }

    @Test
    void aLimitOfZeroReadsNothing() {
        Counting source = new Counting(9);

        assertThat(source.stream().limit(0).pull()).isEmpty();
        assertThat(source.taken).isZero();
        assertThat(source.closed).isTrue();
    }

    @Test
    void aNegativeLimitIsRefusedAndLeavesTheStreamUsable() {
        AgentStream<Integer> stream = AgentStream.of(1);

        assertThatIllegalArgumentException().isThrownBy(() -> stream.limit(-1)).withMessageContaining("-1");
        assertThat(stream.toList()).containsExactly(1);
    }
}

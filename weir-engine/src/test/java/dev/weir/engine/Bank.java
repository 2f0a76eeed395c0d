package dev.weir.engine;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.ByteStream;
import java.util.Collections;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/** An agent whose outputs depend on the exact order of everything that it was given. */
@AgentDefinition
interface Bank {
    record Id(String name) {}

    record Deposit(String note, int amount) {}

    record Halves(AgentStream<Integer> even, AgentStream<Integer> odd) {}

    int add(int amount);

    AgentStream<Deposit> post(AgentStream<Deposit> input);

    AgentStream<Integer> runningTotal(AgentStream<Integer> input);

    AgentStream<Integer> watch(int count);

    AgentStream<Integer> endless();

    int sum(AgentStream<Integer> input);

    Halves split(AgentStream<Integer> input);

    Halves splitEndless();

    AgentStream<Integer> firstTwo(AgentStream<Integer> input);

    ByteStream upper(ByteStream input);

    class Teller implements Bank {
        int total;

        @Override
        public int add(int amount) {
            total += amount;
            SimulatedPlatform.maybePreempt();
            return total;
        }

        @Override
        public AgentStream<Deposit> post(AgentStream<Deposit> input) {
            return input.map(deposit -> new Deposit(deposit.note().toUpperCase(Locale.ROOT), add(deposit.amount())));
        }

        @Override
        public AgentStream<Integer> runningTotal(AgentStream<Integer> input) {
            return input.map(this::add);
        }

        /** The limit pulls, so the producer runs on a helper thread. */
        @Override
        public AgentStream<Integer> watch(int count) {
            return count < 100
                    ? endless().limit(count)
                    : AgentStream.from(Collections.nCopies(count, 0)).map(_ -> total);
        }

        @Override
        public AgentStream<Integer> endless() {
            return AgentStream.produce(out -> {
                while (true) {
                    out.emit(total);
                }
            });
        }

        @Override
        public int sum(AgentStream<Integer> input) {
            return input.toList().stream().mapToInt(n -> n).sum();
        }

        @Override
        public Halves split(AgentStream<Integer> input) {
            AgentStream.Partition<Integer> sides = input.partition(n -> n % 2 == 0);
            return new Halves(sides.matching(), sides.others());
        }

        @Override
        public Halves splitEndless() {
            AtomicInteger next = new AtomicInteger();
            return split(endless().map(_ -> next.incrementAndGet()));
        }

        @Override
        public AgentStream<Integer> firstTwo(AgentStream<Integer> input) {
            return input.limit(2);
        }

        @Override
        public ByteStream upper(ByteStream input) {
            return input.mapBytes(Character::toUpperCase);
        }
    }
}

package dev.weir.engine;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Durable;
import dev.weir.api.Snapshotted;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** Versions of one agent type, which keeps a total. Each says its own name in what it emits. */
@SuppressWarnings("SameNameButDifferent")
final class Tills {

    private Tills() {}

    @AgentDefinition(name = "Till")
    interface Till {
        record Id(String name) {}

        record Sale(int amount) {}

        String add(Sale sale);

        AgentStream<String> follow(AgentStream<Integer> input);
    }

    /** Has an optional field, an enum and a method more. */
    @AgentDefinition(name = "Till")
    interface WiderTill {
        record Id(String name) {}

        record Sale(int amount, Optional<String> note) {}

        String add(Sale sale);

        AgentStream<String> follow(AgentStream<Integer> input);

        int total();
    }

    /** Takes other arguments. */
    @AgentDefinition(name = "Till")
    interface BrokenTill {
        record Id(String name) {}

        String add(String sale);
    }

    static class One implements Till {
        int total;

        String version() {
            return "one";
        }

        String count(int amount) {
            total += amount;
            return version() + total;
        }

        @Override
        public String add(Sale sale) {
            return count(sale.amount());
        }

        @Override
        public AgentStream<String> follow(AgentStream<Integer> input) {
            return input.map(this::count);
        }
    }

    static final class Two extends One {
        @Override
        String version() {
            return "two";
        }
    }

    /** Its loop is no rest point. */
    static final class Counting extends One {
        @Override
        public AgentStream<String> follow(AgentStream<Integer> input) {
            return AgentStream.produce(out -> {
                int seen = 0;
                for (int amount : input) {
                    out.emit(count(amount) + "#" + ++seen);
                }
            });
        }
    }

    static class Unstorable extends One {
        Thread lock = new Thread();
    }

    /** Gives the same answers as {@link One} to a first call, and keeps another total. */
    static final class Bonus extends Unstorable {
        @Override
        String count(int amount) {
            String answer = super.count(amount);
            total++;
            return answer;
        }
    }

    static final class LoudFromFive extends Unstorable {
        @Override
        String count(int amount) {
            return super.count(amount) + (total >= 5 ? "!" : "");
        }
    }

    /** Takes a step that the others do not. */
    static class Timed extends One {
        @Override
        String version() {
            return "timed" + Durable.now().toString().substring(0, 0);
        }
    }

    static final class Guarded extends One {
        @Override
        String version() {
            return Durable.isPatched("clock")
                    ? "guarded" + Durable.now().toString().substring(0, 0)
                    : "one";
        }
    }

    static class Saved extends One implements Snapshotted<Saved.State> {
        record State(int total) {}

        /** How many items and calls have been run, replays included. */
        static final AtomicInteger WORK = new AtomicInteger();

        @Override
        String count(int amount) {
            WORK.incrementAndGet();
            return super.count(Conversation.persistent("check").run(Integer.class, _ -> amount));
        }

        @Override
        public State snapshot() {
            return new State(total);
        }

        @Override
        public void restore(State state) {
            total = state.total();
        }
    }

    static final class SavedTimed extends Timed implements Snapshotted<SavedTimed.State> {
        record State(int total, Optional<String> label) {}

        @Override
        public State snapshot() {
            return new State(total, Optional.of("a"));
        }

        @Override
        public void restore(State state) {
            total = state.total();
        }
    }

    static final class SavedOtherwise extends Timed implements Snapshotted<SavedOtherwise.State> {
        record State(String sum) {}

        @Override
        public State snapshot() {
            return new State("" + total);
        }

        @Override
        public void restore(State state) {
            total = Integer.parseInt(state.sum());
        }
    }

    static final class Eager extends Saved {
        static final AtomicInteger GREETINGS = new AtomicInteger();

        Eager() {
            Durable.run("greet", _ -> GREETINGS.incrementAndGet());
        }
    }

    static final class Unsaveable extends Saved {
        @Override
        public State snapshot() {
            throw new IllegalStateException("no");
        }
    }

    static final class Wider implements WiderTill {
        private int total;

        @Override
        public String add(Sale sale) {
            total += sale.amount();
            return "wider" + total + sale.note().orElse("");
        }

        @Override
        public AgentStream<String> follow(AgentStream<Integer> input) {
            return input.map(amount -> add(new Sale(amount, Optional.empty())));
        }

        @Override
        public int total() {
            return total;
        }
    }

    static final class Broken implements BrokenTill {
        @Override
        public String add(String sale) {
            return "broken";
        }
    }
}

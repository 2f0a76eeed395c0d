package dev.weir.engine;

import dev.weir.api.AgentStream;
import dev.weir.api.Durable;
import dev.weir.api.Emitter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The first revision of a {@link Room}. */
class PlainRoom implements Room {
    private final List<String> texts = new ArrayList<>();
    private final List<Integer> seen = new ArrayList<>();
    private final transient List<Emitter<String>> listeners = new ArrayList<>();
    private List<Integer> current = new ArrayList<>();
    int total;
    private int present;

    String say(int amount) {
        total += amount;
        return "t" + total;
    }

    static void work(int millis) {
        Durable.effect("work")
                .start(_ -> SimulatedPlatform.pause(Duration.ofMillis(millis)))
                .await();
    }

    @Override
    public int add(int amount) {
        current = new ArrayList<>();
        return total += amount;
    }

    @Override
    public int remember(String text) {
        texts.add(text);
        return texts.size();
    }

    @Override
    public AgentStream<String> plain(AgentStream<Integer> input) {
        return input.map(this::say);
    }

    @Override
    public AgentStream<String> slow(AgentStream<Integer> input) {
        return AgentStream.produce(out -> {
            for (int amount : input) {
                work(100);
                out.emit(say(amount));
            }
        });
    }

    @Override
    public AgentStream<String> greeting(AgentStream<Integer> input) {
        int before = total;
        Durable.sleep(Duration.ofMillis(10));
        return AgentStream.produce(out -> {
            present++;
            try {
                var _ = Durable.now();
                work(10);
                boolean guard = Durable.isPatched("g");
                int then = present;
                out.emit("hello" + then);
                input.forEach(amount -> out.emit(say(amount) + "/" + before + "/" + then + guard + present));
            } finally {
                present--;
            }
        });
    }

    @Override
    public AgentStream<String> folding(AgentStream<Integer> input) {
        return AgentStream.produce(out -> out.emit("sum"
                + input.fold(total, (sum, amount) -> {
                    out.emit(say(amount) + "/" + sum);
                    return sum + amount;
                })));
    }

    @Override
    public AgentStream<String> sharing(AgentStream<Integer> input) {
        return AgentStream.produce(out -> {
            var _ = input.<List<Integer>>fold(total % 2 == 0 ? seen : current, (list, amount) -> {
                list.add(amount);
                out.emit(list.size() + "/" + seen.size() + "/" + current.size());
                return list;
            });
        });
    }

    @Override
    public AgentStream<String> layered(AgentStream<Integer> input) {
        AgentStream<Integer> inner = AgentStream.produce(out -> {
            out.emit(1000);
            for (int amount : input.filter(value -> value != 3)) {
                out.emit(amount);
                out.emit(amount);
            }
        });
        return inner.flatMap(amount -> List.of(say(amount), "x"));
    }

    @Override
    public AgentStream<String> tokens(AgentStream<Integer> input) {
        return input.flatMap(amount -> {
            String text = say(amount);
            return Durable.effect("model").<String>stream(String.class, sink -> {
                sink.emit(text);
                sink.emit(".");
            });
        });
    }

    @Override
    public AgentStream<String> racing(AgentStream<Integer> input) {
        return input.map(amount -> {
            var _ = Durable.timer(Duration.ofSeconds(7));
            List<Integer> copy = seen;
            seen.add(amount);
            return say(Durable.run("size", Integer.class, _ -> copy.size()));
        });
    }

    @Override
    public AgentStream<String> pairwise(AgentStream<Integer> input) {
        return AgentStream.produce(out -> {
            var items = input.iterator();
            while (items.hasNext()) {
                int first = items.next();
                out.emit(say(first) + (items.hasNext() ? "/" + items.next() : ""));
            }
        });
    }

    @Override
    public AgentStream<String> aliasing(AgentStream<Integer> input) {
        List<Integer> mine = total % 2 == 0 ? seen : current;
        return input.map(amount -> {
            mine.add(amount);
            return mine.size() + "/" + current.size() + "/" + seen.size();
        });
    }

    @Override
    public AgentStream<String> widening(AgentStream<Integer> input) {
        return AgentStream.produce(out -> {
            var _ = input.<Number>fold(0, (sum, amount) -> {
                out.emit("n" + sum);
                return sum.longValue() + amount;
            });
        });
    }

    @Override
    public AgentStream<String> broadcast(AgentStream<Integer> input) {
        return AgentStream.produce(out -> {
            listeners.forEach(listener -> listener.emit("joined"));
            listeners.add(out);
            for (int amount : input) {
                listeners.forEach(listener -> listener.emit("m" + amount));
            }
        });
    }

    @Override
    public Two split(AgentStream<Integer> input) {
        AgentStream.Partition<Integer> sides = input.partition(amount -> amount % 2 == 0);
        return new Two(
                sides.matching().map(amount -> {
                    work(10);
                    return "e" + amount;
                }),
                sides.others().map(this::say));
    }

    @Override
    public Two tickets(AgentStream<Integer> input, AgentStream<Integer> other) {
        return new Two(ticketed(input, 200), ticketed(other, 100));
    }

    @Override
    public Three triage(AgentStream<Integer> input) {
        AgentStream.Partition<Integer> sides = input.partition(amount -> amount % 3 == 0);
        AgentStream.Partition<Integer> rest = sides.others().partition(amount -> amount % 3 == 1);
        return new Three(
                sides.matching().map(amount -> sayAfter(10, amount)),
                rest.matching().map(amount -> sayAfter(25, amount)),
                rest.others().map(amount -> sayAfter(15, amount)));
    }

    private String sayAfter(int millis, int amount) {
        work(millis);
        return say(amount);
    }

    @Override
    public Two staggered(AgentStream<Integer> input) {
        AgentStream.Partition<Integer> sides = input.partition(amount -> amount % 2 == 0);
        return new Two(
                sides.matching().map(amount -> {
                    work(10);
                    return say(amount);
                }),
                sides.others().map(amount -> {
                    work(15);
                    return say(amount);
                }));
    }

    @Override
    public Two prepared(AgentStream<Integer> input) {
        AgentStream.Partition<Integer> sides = input.partition(amount -> amount % 2 == 0);
        AgentStream<Integer> even = sides.matching();
        return new Two(
                AgentStream.produce(out -> {
                    work(10);
                    for (int amount : even) {
                        work(10);
                        out.emit(say(amount));
                    }
                }),
                sides.others().map(amount -> {
                    work(15);
                    return say(amount);
                }));
    }

    private AgentStream<String> ticketed(AgentStream<Integer> input, int millis) {
        return AgentStream.produce(out -> {
            work(millis);
            int ticket = ++total;
            input.forEach(_ -> out.emit("ticket" + ticket));
        });
    }
}

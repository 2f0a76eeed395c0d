package dev.weir.protocol.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.ByteStream;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.Messages;
import dev.weir.protocol.streams.Page;
import dev.weir.protocol.streams.Runs;
import dev.weir.schema.agent.AgentSchema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A session in memory whose agent copies its input to its output, and whose link answers in a seeded order. Each
 * {@link Link} is one connection.
 */
final class FakeSession {
    static final int INPUT = 1;
    static final int OUTPUT = 2;

    private static final Runs RUNS = Runs.NONE.plus(2, 7).plus(5, 8);
    private static final SessionId ID = new SessionId(new UUID(1, 2), 3);
    private static final Keyring KEYS = new Keyring(new byte[] {1}, new TreeMap<>(Map.of(1, new byte[] {2})));

    @AgentDefinition
    interface Copier {
        AgentStream<Integer> numbers(AgentStream<Integer> input);

        ByteStream bytes(ByteStream input);
    }

    final Random random;
    final boolean bytes;
    final List<Integer> stored = new ArrayList<>();
    final Map<Integer, Ending> endings = new HashMap<>();
    private final SessionValues values;
    private final Map<Integer, SessionStream> remembered = new TreeMap<>();

    /** How much of the input the agent has copied. */
    private int copied;

    /** How the method has ended, or null while it runs. */
    Ending outcome = Ending.COMPLETED;

    FakeSession(Random random, boolean bytes) {
        this.random = random;
        this.bytes = bytes;
        this.values = new SessionValues(
                AgentSchema.of(Copier.class).method(bytes ? "bytes" : "numbers").orElseThrow());
    }

    void letAgentWork() {
        if (!endings.containsKey(OUTPUT)) {
            copied += random.nextInt(stored.size() - copied + 1);
            if (copied == stored.size() && endings.containsKey(INPUT)) {
                endings.put(OUTPUT, endings.get(INPUT));
            }
        }
    }

    private SessionLink.Extent extent(int stream) {
        return new SessionLink.Extent(stream == INPUT ? stored.size() : copied, endings.get(stream));
    }

    final class Link implements SessionLink {
        @Override
        public boolean isAdmin() {
            return true;
        }

        final Deque<ServerMessage> sent = new ArrayDeque<>();
        private final Tokens tokens = new Tokens(() -> KEYS);
        final SessionMachine machine = new SessionMachine(this, tokens);
        private final List<BooleanSupplier> jobs = new ArrayList<>();
        int closeCode;
        long inputBytes;

        void receive(ClientMessage message) {
            machine.receive(SessionCodec.encode(message));
        }

        /** Runs one callback, if it is due. */
        void step() {
            if (!jobs.isEmpty() && !machine.isClosed()) {
                BooleanSupplier job = jobs.remove(random.nextInt(jobs.size()));
                try {
                    if (!job.getAsBoolean()) {
                        jobs.add(job);
                    }
                } catch (SessionException e) {
                    machine.reject(e);
                }
            }
        }

        private void later(Runnable job) {
            jobs.add(() -> {
                job.run();
                return true;
            });
        }

        @Override
        public void send(ServerMessage message) {
            assertThat(closeCode).as("a message after the close").isZero();
            sent.add(SessionCodec.decodeServer(SessionCodec.encode(message)));
        }

        @Override
        public void close(int code) {
            closeCode = code;
        }

        @Override
        public void countInput(long more) {
            inputBytes += more;
        }

        @Override
        public void whenWritable(Runnable next) {
            later(next);
        }

        @Override
        public void attach(ClientMessage.Attach request) {
            List<SessionStream> arguments = request instanceof ClientMessage.Start start
                    ? values.arguments(start.methodParameters()).streams()
                    : null;
            List<Tokens.Cursor> cursors = request instanceof ClientMessage.Resume resume
                    ? resume.outputCursors().stream()
                            .map(token -> tokens.readCursor(token, ID))
                            .toList()
                    : List.of();
            cursors.forEach(cursor -> assertThat(cursor.offset())
                    .isEqualTo(RUNS.offsetAt(cursor.offset().position())));
            if (arguments != null) {
                arguments.forEach(input -> remembered.put(input.number(), input));
            }
            Acceptance acceptance = new Acceptance(
                    ID,
                    "key",
                    tokens.session(new Tokens.Evidence(ID, 1), "someone"),
                    values,
                    List.copyOf(remembered.values()),
                    Map.of(INPUT, extent(INPUT)),
                    arguments,
                    cursors,
                    true);
            later(() -> machine.accepted(acceptance));
        }

        @Override
        public void awaitOutcome(BiConsumer<Ending, byte[]> next) {
            jobs.add(() -> {
                if (outcome != null) {
                    next.accept(outcome, outcome.isAbrupt() ? null : "{\"$stream\":2}".getBytes(UTF_8));
                }
                return outcome != null;
            });
        }

        @Override
        public void peekOutcome(Consumer<Extent> next) {
            Extent now = new Extent(0, outcome);
            later(() -> next.accept(now));
        }

        @Override
        public void awaitBeyond(int stream, boolean ignored, long position, Consumer<Extent> next) {
            jobs.add(() -> {
                Extent now = extent(stream);
                boolean due = now.tail() > position || now.ending() != null;
                if (due) {
                    later(() -> next.accept(now));
                }
                return due;
            });
        }

        @Override
        public void read(int stream, boolean ignored, long from, Consumer<Page> next) {
            Extent now = extent(stream);
            int to = (int) Math.min(now.tail(), from + 1 + random.nextInt(4));
            List<Integer> items = stored.subList((int) from, to);
            byte[] body =
                    bytes ? toBytes(items) : items.toString().replace(" ", "").getBytes(UTF_8);
            later(() -> next.accept(
                    new Page(from, to, body, to == now.tail(), to == now.tail() ? now.ending() : null, RUNS)));
        }

        @Override
        public void write(
                int stream, List<Messages> items, List<SessionStream> nested, Ending ending, Consumer<Extent> next) {
            if (!endings.containsKey(stream)) {
                for (Messages item : items) {
                    stored.addAll(
                            bytes
                                    ? fromBytes(item.data())
                                    : List.of(Integer.valueOf(new String(item.data(), 0, item.length(0), UTF_8))));
                }
                if (ending != null) {
                    endings.put(stream, ending);
                }
            }
            Extent then = extent(stream);
            later(() -> next.accept(then));
        }

        @Override
        public void remember(List<SessionStream> outputs, Runnable next) {
            outputs.forEach(output -> remembered.put(output.number(), output));
            later(next);
        }

        @Override
        public void release(int stream) {}

        @Override
        public void abandon(List<Integer> inputs, Runnable next) {
            inputs.forEach(input -> endings.putIfAbsent(input, Ending.CANCELLED));
            later(next);
        }
    }

    static byte[] toBytes(List<Integer> items) {
        byte[] array = new byte[items.size()];
        for (int i = 0; i < array.length; i++) {
            array[i] = items.get(i).byteValue();
        }
        return array;
    }

    static List<Integer> fromBytes(byte[] array) {
        return IntStream.range(0, array.length).mapToObj(i -> (int) array[i]).toList();
    }
}

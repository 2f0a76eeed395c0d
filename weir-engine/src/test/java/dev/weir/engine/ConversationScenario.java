package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Table;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.protocol.streams.ProducerTuple;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;

/**
 * Two conversations and some calls, begun under format 1, through a migration and three deploys. All that clients saw has to
 * be what a model gives that never restarts, and that changes its arithmetic where the answers say that the code did.
 */
final class ConversationScenario {
    private static final int ITEMS = 3;

    private final World world;
    private final Workload clients;
    private final Random script;
    /** Whether the node keeps revisions. If not, a deploy is a crash and a start with other code. */
    private final boolean keepsRevisions;

    private final Client agent;
    private final Map<String, List<Sent>> sent = new TreeMap<>();
    private final Map<String, StringBuilder> seen = new TreeMap<>();
    private final NavigableMap<Integer, Answer> answers = new TreeMap<>();
    private int version = 1;

    private record Sent(int amount, int version) {}

    private record Answer(Sent to, int version, String token, int total) {}

    ConversationScenario(World world, long seed) {
        this.world = world;
        this.script = new Random(seed);
        this.keepsRevisions = seed % 3 != 0;
        world.limits.agentIdleTimeout(Duration.ofMillis(400));
        if (keepsRevisions && seed % 2 == 0) {
            world.limits.smallStateBytes(0);
        }
        // With commits that take time, deploys fall in the middle of work.
        world.platform.syncMillis = 10;
        world.withoutCheckpoints();
        install();
        this.agent = world.agent("a");
        this.clients = new Workload(world);
    }

    private void install() {
        if (keepsRevisions) {
            world.revise(Conversation.class, Conversation.VERSIONS.get(version - 1));
        } else {
            world.deploy(Conversation.class, Conversation.VERSIONS.get(version - 1));
        }
    }

    void run() {
        boolean atMostOneMishap = world.mishaps.size() <= 1;
        send(open("s"), 2, () -> {});
        clients.runToEnd();
        world.pass(Duration.ofMillis(script.nextInt(100)));
        world.restartOn(Format1::rewrite);
        world.limits.checkpointing(Limits.Checkpointing.AS_NEEDED);
        world.runUntil(() ->
                world.disk.get(Table.MIGRATED.key(agent.owner().partition()).toArray()) != null);
        int itemsOfFormat1 = sent.get("s").size();
        Session first = agent.session("talk", "s");
        // So that the fork has one session to deal with, the second begins when the first has caught up.
        world.runUntil(() -> StreamHead.load(world.disk, new StreamId(agent.owner(), new StreamRef(1, 2)))
                        .tail()
                > itemsOfFormat1);
        Session second = open("t");
        follow(first);
        follow(second);
        send(first, ITEMS, () -> close(first));
        send(second, ITEMS, () -> close(second));
        call(Conversation.VERSIONS.size() - 1);
        clients.runToEnd();

        world.calm();
        world.pass(Duration.ofSeconds(2));

        check(first, 1);
        check(second, 2);
        int total = 0;
        int lastVersion = 1;
        assertThat(answers.lastKey()).as("each change counts once").isEqualTo(answers.size());
        for (Answer answer : answers.values()) {
            total += answer.to.amount * answer.version;
            assertThat(answer.total).as("the totals form one history").isEqualTo(total);
            assertThat(answer.token).isEqualTo(answers.firstEntry().getValue().token);
            // An effect that is retried several times keeps the agent from rest for longer than it holds new work back.
            assertThat(answer.version)
                    .as("the code of an answer")
                    .isBetween(Math.max(lastVersion, atMostOneMishap ? answer.to.version : 1), version);
            lastVersion = answer.version;
        }
        world.restart();
        assertThat(agent.call("add", 0)).startsWith("\"" + version).endsWith(":" + total + "\"");
        if (keepsRevisions) {
            checkFork(first, script.nextInt(itemsOfFormat1));
        }
    }

    private Session open(String id) {
        Session session = agent.session("talk", id);
        sent.put(id, new ArrayList<>());
        clients.request(session::ensure, _ -> {});
        clients.runToEnd();
        return session;
    }

    private void follow(Session session) {
        clients.follow(session, "$result", 0, seen.computeIfAbsent(session.id(), _ -> new StringBuilder())::append);
    }

    /** Sends batches of one or two items, so that some wait while the agent is in an effect. */
    private void send(Session session, int batches, Runnable next) {
        List<Sent> all = sent.get(session.id());
        List<Integer> amounts =
                script.ints(1 + script.nextInt(2), 1, 100).boxed().toList();
        ProducerTuple producer = new ProducerTuple("p" + all.size(), 0, 0);
        amounts.forEach(amount -> all.add(new Sent(amount, version)));
        clients.request(() -> session.startAppend("input", amounts.toString(), false, producer), _ -> {
            if (batches > 1) {
                send(session, batches - 1, next);
            } else {
                next.run();
            }
        });
    }

    private void close(Session session) {
        clients.request(() -> session.startAppend("input", null, true, null), _ -> {});
    }

    private void call(int callsLeft) {
        Sent call = new Sent(1 + script.nextInt(100), version);
        clients.request(() -> agent.startCall("add", "k" + callsLeft, call.amount), outcome -> {
            note(call, new String(outcome.value(), UTF_8).replace("\"", "").split(":", -1));
            clients.later(() -> deploy(callsLeft - 1));
        });
    }

    /** The only code can change only where nothing has to be replayed. */
    private void deploy(int callsLeft) {
        if (!keepsRevisions
                && !StoredJournal.load(world.disk, agent.owner()).stretch().isEmpty()) {
            clients.later(() -> deploy(callsLeft));
            return;
        }
        version++;
        install();
        if (callsLeft > 0) {
            call(callsLeft);
        }
    }

    private void note(Sent to, String[] parts) {
        assertThat(answers.put(
                        Integer.valueOf(parts[2]),
                        new Answer(to, Integer.parseInt(parts[0]), parts[1], Integer.parseInt(parts[3]))))
                .isNull();
    }

    private static List<String> itemsOf(Session session) {
        return List.of(session.read("$result").items().replace("'", "").split(",", -1));
    }

    private void check(Session session, int number) {
        List<String> items = itemsOf(session);
        assertThat(seen.get(session.id()).toString().replace("\"", ""))
                .as("what a live reader saw")
                .isEqualTo(String.join(",", items) + ",");
        assertThat(items).hasSize(sent.get(session.id()).size() + 1).startsWith("hello" + number);
        for (int i = 1; i < items.size(); i++) {
            assertThat(items.get(i)).endsWith(":" + number + ":" + i);
            note(sent.get(session.id()).get(i - 1), items.get(i).split(":", -1));
        }
    }

    /** The copy keeps what was emitted before the cut, and works on the next item with the latest code. */
    private void checkFork(Session origin, int cut) {
        List<String> past = itemsOf(origin);
        Session fork = origin.fork("f", "input", cut);
        fork.append("input", "1000");
        world.pass(Duration.ofSeconds(1));

        List<String> items = itemsOf(fork);
        assertThat(items).hasSize(cut + 2);
        assertThat(items.subList(0, cut + 1)).isEqualTo(past.subList(0, cut + 1));
        assertThat(items.getLast()).startsWith(version + ":").endsWith(":1:" + (cut + 1));
    }
}

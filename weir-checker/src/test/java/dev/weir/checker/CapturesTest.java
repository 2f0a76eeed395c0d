package dev.weir.checker;

import static dev.weir.checker.Sources.assertMarkedLines;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CapturesTest {
    @TempDir
    Path folder;

    @Test
    void anActionMustNotChangeWhatTheAgentUsesAfterwards() throws Exception {
        assertMarkedLines(folder, """
                @AgentDefinition interface Api { Object go(List<String> given, AgentStream<String> input) throws Exception; }
                class Draft { String text; final List<String> lines = new ArrayList<>(); }
                record Fill(List<String> target) implements Effect.VoidAction<RuntimeException> {
                    public void run(Effect.Context context) { target.add("a"); } //! captured value
                }
                class Agent implements Api {
                    List<String> kept;
                    public Object go(List<String> given, AgentStream<String> input) throws Exception {
                        StringBuilder answer = new StringBuilder();
                        int[] count = {0};
                        var found = new AtomicReference<String>();
                        var bytes = new ByteArrayOutputStream();
                        Map<String, List<String>> groups = new TreeMap<>();
                        Draft draft = new Draft();
                        Consumer<String> sink = answer::append; //! StringBuilder.append changes a captured value
                        Durable.run("all", _ -> {
                            List.of("a").forEach(answer::append); //! return it from the effect
                            List.of("a").forEach(sink);
                            count[0]++; //! An assignment
                            found.set("a"); //! AtomicReference.set
                            System.in.transferTo(bytes); //! transferTo
                            groups.get("a").add("b"); //! List.add
                            Collections.sort(given); //! Collections.sort
                            draft.text = "a"; //! An assignment
                            draft.lines.add("a"); //! List.add
                        });
                        List<String> helped = new ArrayList<>(), filled = new ArrayList<>(), inner = new ArrayList<>();
                        help(helped);
                        Durable.run("class", new Fill(filled));
                        Durable.run("inner", new Effect.VoidAction<RuntimeException>() {
                            public void run(Effect.Context context) { inner.clear(); } //! List.clear
                        });
                        List<String> stored = new ArrayList<>(), turns = new ArrayList<>(), history = new ArrayList<>();
                        kept = stored;
                        Durable.run("stored", _ -> { stored.add("a"); }); //! List.add
                        for (String item : input) {
                            Durable.run("loop", String.class, _ -> { turns.add(item); return "" + turns; }); //! List.add
                        }
                        input.map(item -> Durable.run("map", String.class, _ -> { history.add(item); return "" + history; })); //! List.add
                        return List.of(answer, count[0], found.get(), bytes, groups, given, draft.text, draft.lines, helped, filled, inner);
                    }
                    void help(List<String> out) {
                        Durable.run("help", _ -> { out.add("a"); }); //! List.add
                    }
                }
                """);
    }

    @Test
    void anActionMayChangeWhatIsItsOwn() throws Exception {
        assertMarkedLines(folder, """
                @AgentDefinition interface Api { Object go(List<String> given) throws Exception; }
                class Client {
                    String token;
                    final Map<String, String> cache = new HashMap<>();
                    String ask(String text) { token = "t"; cache.put(text, token); return token; }
                }
                class Box { final List<String> items; Box(List<String> items) { this.items = items; } }
                class Agent implements Api {
                    public Object go(List<String> given) {
                        for (String item : given) {
                            List<String> prompt = new ArrayList<>(given);
                            fill(prompt);
                            if (prompt.size() > 1) {
                                Durable.run("last use", _ -> fill(prompt));
                            } else {
                                prompt.clear();
                            }
                        }
                        new Box(given).items.size();
                        Client client = new Client();
                        AtomicInteger tries = new AtomicInteger();
                        Durable.run("reads", _ -> {
                            List<String> copy = new ArrayList<>(given);
                            copy.add(given.get(0).replace("a", "b"));
                            new Box(copy).items.add("a");
                            StringBuilder text = new StringBuilder();
                            given.forEach(text::append);
                            client.ask(text.toString());
                            tries.incrementAndGet();
                        });
                        System.out.println("Tried " + tries.get());
                        Durable.run("again", String.class, _ -> client.ask("b"));
                        StringBuilder text = new StringBuilder();
                        given.forEach(text::append);
                        return text + "" + given + excused();
                    }
                    void fill(List<String> list) { list.add("a"); }
                    @ReplaySafe(reason = "A hint") int excused() {
                        int[] hint = {0};
                        Durable.run("hint", _ -> { hint[0]++; });
                        return hint[0];
                    }
                }
                """);
    }
}

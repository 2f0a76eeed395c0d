package dev.weir.state.fields;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Snapshotted;
import dev.weir.schema.change.Change;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stores an agent under one version of its class, and reads it under another. */
class RevisionsTest {
    @TempDir
    Path folder;

    private int count;

    private record Revision(Class<?> type, FieldCodec codec) {
        byte[] store() throws ReflectiveOperationException {
            Object agent = type.getConstructor().newInstance();
            type.getDeclaredMethod("use").invoke(agent);
            return codec.capture(agent, List.of());
        }

        String read(byte[] stored) throws ReflectiveOperationException {
            Object agent = type.getConstructor().newInstance();
            var _ = codec.restore(agent, stored);
            return agent.toString();
        }

        List<String> breaks(Revision earlier) {
            return codec.changesSince(earlier.codec).stream()
                    .filter(Change::breaking)
                    .map(Change::text)
                    .toList();
        }
    }

    @Test
    void keepsValuesThroughHarmlessChanges() throws Exception {
        Revision old = compile("""
                public class Till {
                    enum Size { S, M }
                    record Item(String name, Size size) {}
                    static class Bean { int a; }
                    int total; Size size; Bean bean; List<Integer> numbers;
                    final ArrayList<Item> items = new ArrayList<>();
                    public void use() {
                        total = 7; size = Size.M; items.add(new Item("x", Size.S)); bean = new Bean(); bean.a = 1; numbers = List.of(2);
                    }
                }""");
        Revision now = compile("""
                class Base { long total; }
                public class Till extends Base {
                    enum Size { L, M, S }
                    record Item(Optional<String> note, Size size, String name) {}
                    static class Bean { int a; int b = 9; }
                    Size size; Bean bean; List<Long> numbers; String added = "new";
                    final Deque<Item> items = new ArrayDeque<>();
                    public String toString() { return total + " " + size + items + bean.a + bean.b + added + (numbers.get(0) + 1); }
                }""");
        assertThat(now.read(old.store())).isEqualTo("7 M[Item[note=Optional.empty, size=S, name=x]]19new3");
        assertThat(now.breaks(old)).isEmpty();
    }

    @Test
    void namesEachLossUntilItIsSettled() throws Exception {
        String source = """
                public class Till {
                    enum Size { S, M }
                    sealed interface Event {}
                    record Paid(int cents) implements Event {}
                    static class Bean { int a; Bean(int a) { this.a = a; } }
                    int total = 10; Size size; List<Event> events; Map<String, List<String>> notes; Bean bean; String label;
                    public void use() { /*(*/
                        total = 0; size = Size.M; events = List.of(new Paid(5)); notes = Map.of("a", List.of("12")); bean = new Bean(1);
                        label = "x"; /*)*/ }
                    public String toString() { return total + " " + size + events + notes; }
                }""";
        Revision old = compile(source);
        byte[] stored = old.store();
        String base = source.replaceAll("(?s)/\\*\\(.*\\)\\*/", "");
        record Case(String broken, String named, String settled, String result) {}
        String same = "0 M[Paid[cents=5]]{a=[12]}";
        for (Case each : List.of(
                new Case(
                        base.replace("total", "sum"),
                        "stored field total is gone from Till",
                        base.replace("total", "sum").replace("int sum", "@RenamedFrom(\"total\") int sum"),
                        same),
                new Case(
                        base.replace("String label;", ""),
                        "stored field label is gone from Till",
                        "@RemovedFields(\"label\") " + base.replace("String label;", ""),
                        same),
                new Case(
                        base.replace("String label", "transient String label"),
                        "stored field label of Till is now constant",
                        "@RemovedFields(\"label\") " + base.replace("String label;", "final String label = \"y\";"),
                        same),
                new Case(
                        base.replace("int cents", "int amount"),
                        "stored field cents is gone from Paid",
                        base.replace("int cents", "@RenamedFrom(\"cents\") int amount"),
                        same.replace("cents", "amount")),
                new Case(
                        base.replace("S, M", "S, L"),
                        "constant M, which is gone from Size",
                        base.replace("S, M", "S, @RenamedFrom(\"M\") L"),
                        same.replace("M", "L")),
                new Case(
                        base.replace("Paid", "Got"),
                        "class Till$Paid, which is gone",
                        base.replace("record Paid", "@RenamedFrom(\"Paid\") record Got"),
                        same.replace("Paid", "Got")),
                new Case(
                        base.replace("int a; Bean", "int a; int b = 2; Bean"),
                        "new field b of Bean has no initial value",
                        base.replace("int a; Bean", "int a; int b = 2; private Bean() {} Bean"),
                        same),
                new Case(
                        base.replace("List<String>>", "List<Integer>>"),
                        "@ConvertsField(\"notes\")",
                        base.replace("List<String>> notes;", """
                                List<Integer>> notes;
                                @ConvertsField("notes") static Map<String, List<Integer>> parse(Map<String, List<String>> old) {
                                    return Map.of("a", List.of(Integer.parseInt(old.get("a").get(0)) + 1));
                                }"""),
                        same.replace("12", "13")))) {
            Revision broken = compile(each.broken);
            assertThatThrownBy(() -> broken.read(stored))
                    .isInstanceOf(StateException.class)
                    .hasMessageContaining(each.named);
            assertThat(broken.breaks(old)).singleElement().asString().contains(each.named);
            Revision settled = compile(each.settled);
            assertThat(settled.read(stored)).isEqualTo(each.result);
            assertThat(settled.breaks(old)).isEmpty();
        }
    }

    @Test
    void rollsBackPastAFieldOnlyWhileItIsBlank() throws Exception {
        Revision old = compile("public class Till { int a; public String toString() { return \"\" + a; } }");
        String source =
                "public class Till { int a; final List<String> b = new ArrayList<>(); public void use() { a = 1; %s } }";
        assertThat(old.read(compile(source.formatted("")).store())).isEqualTo("1");
        byte[] used = compile(source.formatted("b.add(\"x\");")).store();
        assertThatThrownBy(() -> old.read(used))
                .hasMessageContaining("field b is gone")
                .hasMessageContaining("rollback");
    }

    @Test
    void leavesTheFieldsOfASnapshotToItsRecord() throws Exception {
        String source = """
                public class Till implements Snapshotted<Till.State> {
                    public record State(int euros) {}
                    int euros; int twice;
                    public void use() { euros = 3; twice = 6; }
                    public State snapshot() { return new State(0 + this.euros); }
                    public void restore(State state) { this.euros = state.euros(); twice = 2 * this.euros; }
                    public String toString() { return this.euros + " " + twice; }
                }""";
        Revision old = compile(source);
        String inCents = source.replace("int euros;", "int cents;")
                .replace("euros = 3;", "")
                .replace("this.euros", "cents")
                .replace("= state", "= 100 * state");
        assertThatThrownBy(() -> compile(inCents).read(old.store()))
                .hasMessageContainingAll("gives the field twice another value", "@RemovedFields(\"twice\")");
        Revision now = compile("@RemovedFields(\"twice\") " + inCents);
        assertThat(now.read(old.store())).isEqualTo("300 600");
        assertThat(now.breaks(old)).isEmpty();
        Revision renamed = compile(source.replace("int euros;", "int sum;")
                .replace("euros = 3;", "")
                .replace("this.euros", "sum")
                .replace("twice", "doubled"));
        assertThat(renamed.read(old.store())).isEqualTo("3 6");
        assertThat(compile(source.replace("(int euros)", "(String euros)")
                                .replace("(0 +", "(\"\" +")
                                .replace("state.euros()", "0"))
                        .breaks(old))
                .singleElement()
                .asString()
                .containsIgnoringCase("the snapshot of Till");
    }

    @Test
    void keepsWhatASnapshotLeavesOutWhileRestoreIsTheSame() throws Exception {
        String source = """
                public class Till implements Snapshotted<Till.State> {
                    public record State(int euros) {}
                    static class Drawer { int euros; int tips; public String toString() { return euros + " " + tips; } }
                    Drawer drawer = new Drawer();
                    public void use() { drawer.euros = 3; drawer.tips = 1; }
                    public State snapshot() { return new State(drawer.euros); }
                    public void restore(State state) { Runnable set = () -> drawer.euros = state.euros(); set.run(); }
                    public String toString() { return drawer.toString(); }
                }""";
        Revision old = compile(source);
        assertThat(compile(source.replace("public void use", "int added;\n public void use"))
                        .read(old.store()))
                .isEqualTo("3 1");
        Revision renamed = compile(source.replace("tips", "gifts"));
        assertThat(renamed.breaks(old)).singleElement().asString().contains("tips");
        assertThatThrownBy(() -> renamed.read(old.store())).hasMessageContaining("field tips is gone");
    }

    @Test
    void keepsWhatASnapshotLeavesOutWhenRestoreChanges() throws Exception {
        String source = """
                public class Till implements Snapshotted<Till.State> {
                    public record State(String clerk, List<Integer> last) {}
                    String clerk = ""; List<Integer> sales = new ArrayList<>();
                    public void use() { clerk = "c"; sales.addAll(List.of(5, 5, 5)); }
                    public State snapshot() { return new State(clerk, sales.reversed().stream().limit(2).toList()); }
                    public void restore(State state) { clerk = state.clerk(); sales = new ArrayList<>(state.last()); }
                    public String toString() { return clerk + sales; }
                }""";
        byte[] stored = compile(source).store();
        String edited = source.replace("state.clerk()", "state.clerk().strip()");
        assertThat(compile(edited).read(stored)).isEqualTo("c[5, 5, 5]");

        String renamed = edited.replace("sales", "takings");
        assertThatThrownBy(() -> compile(renamed).read(stored)).hasMessageContaining("field sales is gone");
        assertThat(compile(renamed.replace("List<Integer> takings", "@RenamedFrom(\"sales\") List<Integer> takings"))
                        .read(stored))
                .isEqualTo("c[5, 5, 5]");
        assertThat(compile("@RemovedFields(\"sales\") " + renamed).read(stored)).isEqualTo("c[5, 5]");

        assertThatThrownBy(() -> compile(edited.replace("strip", "toUpperCase")).read(stored))
                .hasMessageContaining("gives the field sales another value");
    }

    @Test
    void keepsLeftOutValuesThatOtherFieldsHappenToHave() throws Exception {
        String source = """
                public class Till implements Snapshotted<Till.State> {
                    public record State(int version, List<String> queue) {}
                    boolean open = true; boolean paid; int strikes; final List<String> queue = new ArrayList<>();
                    public void use() { open = false; paid = true; strikes = 1; queue.addAll(List.of("z", "a")); }
                    public State snapshot() { return new State(1, queue.stream().sorted().toList()); }
                    public void restore(State state) { open = true; paid = false; strikes = 0; queue.addAll(state.queue()); }
                    public String toString() { return open + " " + paid + " " + strikes + queue; }
                }""";
        Revision edited = compile(source.replace("int strikes;", "int strikes; int retries;")
                .replace("strikes = 0;", "strikes = 0; retries = 1;"));
        assertThat(edited.read(compile(source).store())).isEqualTo("false true 1[z, a]");
    }

    @Test
    void neverUndoesAConversionUnnoticed() throws Exception {
        String source = """
                public class Till implements Snapshotted<Till.State> {
                    public record State(long cents) {}
                    long sum;
                    public void use() { sum = 7; }
                    public State snapshot() { return new State(sum * 100); }
                    public void restore(State state) { sum = state.cents() / 100; }
                    public String toString() { return "" + sum; }
                }""";
        byte[] stored = compile(source).store();
        String inCents = source.replace(" * 100", "").replace(" / 100", "");
        assertThatThrownBy(() -> compile(inCents).read(stored)).hasMessageContaining("@RemovedFields(\"sum\")");
        assertThat(compile("@RemovedFields(\"sum\") " + inCents).read(stored)).isEqualTo("700");
    }

    @Test
    void letsARevisionBeUnloaded() throws Exception {
        WeakReference<ClassLoader> loader = useAndDrop();
        while (!loader.refersTo(null)) {
            System.gc();
        }
    }

    private WeakReference<ClassLoader> useAndDrop() throws Exception {
        Revision revision = compile("""
                public class Till {
                    enum Size { S }
                    record Item(Size size) {}
                    static class Bean { Item[] items = {new Item(Size.S)}; }
                    final TreeMap<String, Bean> beans = new TreeMap<>(Comparator.comparing(key -> key.length()));
                    EnumSet<Size> sizes = EnumSet.allOf(Size.class);
                    public void use() { beans.put("a", new Bean()); }
                }""");
        assertThat(revision.read(revision.store())).startsWith("Till@");
        assertThat(revision.codec.findings()).isEmpty();
        return new WeakReference<>(revision.type.getClassLoader());
    }

    private Revision compile(String source) throws IOException, ClassNotFoundException {
        Path classes = Files.createDirectory(folder.resolve("r" + count++));
        Path file =
                Files.writeString(classes.resolve("Till.java"), "import java.util.*; import dev.weir.api.*; " + source);
        String api = Snapshotted.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .getPath();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", api, file.toString()))
                .isZero();
        Class<?> type = new URLClassLoader(
                        new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())
                .loadClass("Till");
        return new Revision(type, FieldCodec.of(type, false));
    }
}

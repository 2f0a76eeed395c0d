package dev.weir.state.fields;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Snapshotted;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A record that holds only a part of the fields that {@code restore} sets. */
class SnapshotFieldsTest {
    public record State(String text) {}

    static final class Customer {
        String name = "";
        int visits;
    }

    public static final class Partial implements Snapshotted<State> {
        final List<String> recent = new ArrayList<>();
        Customer customer = new Customer();
        List<Customer> all = new ArrayList<>();
        String note = "";

        @Override
        public State snapshot() {
            return new State(customer.name + note.length());
        }

        @Override
        public void restore(State state) {
            recent.clear();
            customer = new Customer();
            customer.name = state.text();
            all = new ArrayList<>();
            note = "";
        }
    }

    static class Page {
        final StringWriter text = new StringWriter();

        String text() {
            return text.toString();
        }
    }

    static final class CountedPage extends Page {
        int edits;
    }

    public static final class Book implements Snapshotted<State> {
        final Page page;
        StringWriter draft;

        Book(Page page) {
            this.page = page;
        }

        @Override
        public State snapshot() {
            return new State(page.text());
        }

        @Override
        public void restore(State state) {
            page.text.write(state.text());
            draft = null;
        }
    }

    public static final class Indexed implements Snapshotted<State> {
        StringBuilder text = new StringBuilder();
        transient HelpersTest.Holder index;

        @Override
        public State snapshot() {
            return new State(text.toString());
        }

        @Override
        public void restore(State state) {
            text = new StringBuilder(state.text());
            index = new HelpersTest.Holder(text);
        }
    }

    @Test
    void keepsWhatTheRecordLeavesOut() {
        Partial agent = new Partial();
        agent.recent.add("a");
        agent.customer.name = "Ann";
        agent.customer.visits = 3;
        agent.all.add(agent.customer);
        agent.note = "late";
        Partial copy = Box.reload(agent, new Partial());
        assertThat(copy.recent + copy.customer.name + copy.customer.visits + copy.note)
                .isEqualTo("[a]Ann3late");
        assertThat(copy.all).singleElement().isSameAs(copy.customer);
    }

    @Test
    void refusesWhatNeitherCanKeep() {
        Book book = new Book(new Page());
        book.page.text.write("a");
        assertThat(Box.reload(book, new Book(new Page())).page.text()).isEqualTo("a");

        book.draft = new StringWriter();
        assertThatThrownBy(() -> Box.reload(book, new Book(new Page())))
                .hasMessageStartingWith("its field draft is left to its snapshot, whose method never reads it");
        assertThatThrownBy(() -> Box.reload(new Book(new CountedPage()), new Book(new CountedPage())))
                .hasMessageStartingWith("its field edits of CountedPage is left to its snapshot");
    }

    @Test
    void keepsTheObjectsThatRestoreGivesToAHelper() {
        Indexed agent = new Indexed();
        agent.restore(new State("a"));
        Indexed copy = Box.reload(agent, new Indexed());
        assertThat(copy.text).hasToString("a").isSameAs(copy.index.held());
    }
}

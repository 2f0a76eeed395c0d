package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Snapshotted;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SnapshotTest {

    @AgentDefinition
    public interface Till {
        int add(int amount);

        int sales();

        AgentStream<Integer> history();
    }

    /** Its history is transient, and its snapshot leaves it out. */
    public static final class Forgetful implements Till, Snapshotted<Forgetful.State> {
        record State(int total) {}

        private final transient List<Integer> amounts = new ArrayList<>();
        private int total;

        @Override
        public int add(int amount) {
            amounts.add(amount);
            total += amount;
            return total;
        }

        @Override
        public int sales() {
            return amounts.size() * 10 + 1;
        }

        @Override
        public AgentStream<Integer> history() {
            return AgentStream.of(total, amounts.size());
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

    @RegisterExtension
    final WeirExtension weir = WeirExtension.of(Forgetful.class);

    private Till till() {
        return weir.get(Till.class).call();
    }

    @Test
    void whatTheSnapshotHoldsPasses() {
        weir.checkSnapshots(() -> {
            till().add(1);
            assertThat(till().add(2)).isEqualTo(3);
        });
    }

    @Test
    void aForgottenFieldShowsInAResultThatNothingAsserts() {
        assertThatThrownBy(() -> weir.checkSnapshots(() -> {
                    till().add(1);
                    till().sales();
                }))
                .hasMessageContainingAll("the result of the call to Till().sales", "gave 1 in place of 11");
    }

    @Test
    void aForgottenFieldShowsInAStream() {
        assertThatThrownBy(() -> weir.checkSnapshots(() -> {
                    till().add(5);
                    till().history().toList();
                }))
                .hasMessageContaining("a stream of the call to Till().history");
    }

    @Test
    void aFailedAssertionNamesItsRun() {
        assertThatThrownBy(() -> weir.checkSnapshots(() -> {
                    till().add(1);
                    assertThat(till().sales()).isEqualTo(11);
                }))
                .hasMessageContaining("fails with a checkpoint loaded after every call");
    }

    @Test
    void aBodyWithNoSnapshotFails() {
        assertThatThrownBy(() -> weir.checkSnapshots(() -> {})).hasMessageContaining("No agent took a checkpoint");
    }
}

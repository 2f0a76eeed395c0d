package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Agents;
import dev.weir.api.Durable;
import dev.weir.api.ReplaySafe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.function.Executable;

class CrashTest {
    private static final List<String> CHARGES = new CopyOnWriteArrayList<>();
    private static final AtomicInteger CHANCE = new AtomicInteger();

    @RegisterExtension
    final WeirExtension weir = WeirExtension.of(Lab.Agent.class, Buggy.Agent.class);

    @AgentDefinition
    interface Buggy {
        record Id(int number) {}

        int countInEffect();

        void charge();

        void gamble();

        void gambleAndWait();

        void haveAnotherGamble();

        void chargeLater();

        AgentStream<Integer> totals(AgentStream<Integer> amounts);

        @ReplaySafe(reason = "The bugs are planted")
        final class Agent implements Buggy {
            private int count;

            @Override
            public int countInEffect() {
                Durable.run("count", _ -> count++);
                return count;
            }

            @Override
            public void charge() {
                Durable.run("charge", context -> CHARGES.add(context.idempotencyKey()));
            }

            @Override
            public void gamble() {
                Durable.run("draw " + CHANCE.incrementAndGet(), _ -> {});
            }

            @Override
            public void gambleAndWait() {
                gamble();
                Durable.sleep(Duration.ofDays(1));
            }

            @Override
            public void chargeLater() {
                Durable.sleep(Duration.ofDays(30));
                charge();
            }

            @Override
            public AgentStream<Integer> totals(AgentStream<Integer> amounts) {
                return amounts.map(amount -> count += amount);
            }

            @Override
            public void haveAnotherGamble() {
                Agents.get(Buggy.class, new Id(2)).trigger(Buggy::gamble);
            }
        }
    }

    private Buggy buggy() {
        return weir.get(Buggy.class, new Buggy.Id(1)).call();
    }

    private Lab lab(String name) {
        return weir.get(Lab.class, new Lab.Id(name)).call();
    }

    @Test
    void aCorrectAgentPassesEveryRun() {
        AtomicInteger runs = new AtomicInteger();
        Outside.action = _ -> "done";

        weir.crashAtEveryCommit(() -> {
            runs.incrementAndGet();
            Lab lab = lab("a");
            assertThat(lab.add(1)).isEqualTo(1);
            assertThat(lab.addAt("b", 5)).isEqualTo(5);
            assertThat(lab.outside(2)).isEqualTo("done");
            Feed<String> words = weir.feed();
            AgentStream<String> shouts = lab.shout(words.stream());
            words.emit("a");
            assertThat(shouts.pull()).contains("a!");
            words.emit("b");
            words.complete();
            assertThat(shouts.toList()).containsExactly("b!");
            assertThat(lab("b").add(0)).isEqualTo(5);
            assertThat(lab.ticks().limit(3).toList()).containsExactly(2, 3, 4);
        });

        assertThat(runs.get()).isGreaterThan(30).isOdd();
        assertThat(lab("a").add(0)).isZero();
    }

    @Test
    void stateThatAnEffectChangesIsFound() throws Throwable {
        Throwable failure = passesOnlyWithoutCrashes(() -> {
            assertThat(buggy().countInEffect()).isEqualTo(1);
            assertThat(buggy().countInEffect()).isEqualTo(2);
        });

        assertThat(failure).hasMessageContaining("but was");
    }

    @Test
    void aSideEffectThatIgnoresItsKeyIsFound() throws Throwable {
        passesOnlyWithoutCrashes(() -> {
            CHARGES.clear();
            buggy().charge();
            assertThat(CHARGES).hasSize(1);
        });

        assertThat(CHARGES).hasSize(2);
    }

    @Test
    void anEffectThatGoesByItsKeyPassesAlsoWhenNobodyAwaitsIt() {
        weir.crashAtEveryCommit(() -> {
            CHARGES.clear();
            weir.get(Buggy.class, new Buggy.Id(1)).trigger(Buggy::charge);
            weir.advance(Duration.ZERO);
            assertThat(Set.copyOf(CHARGES)).hasSize(1);
        });
    }

    @Test
    void aCallThatSleepsOutOfMemoryPassesEveryRun() {
        weir.crashAtEveryCommit(() -> {
            CHARGES.clear();
            assertThat(buggy().totals(AgentStream.of(1, 2)).toList()).containsExactly(1, 3);
            buggy().chargeLater();
            assertThat(Set.copyOf(CHARGES)).hasSize(1);
        });
    }

    @Test
    void suppressedNondeterminismIsFound() throws Throwable {
        assertThat(passesOnlyWithoutCrashes(() -> buggy().gamble()))
                .hasMessageContainingAll("Buggy(1) is paused", "the effect draw");
    }

    @Test
    void thePauseOfAnAgentThatTheTestNeverCallsIsFound() throws Throwable {
        assertThat(passesOnlyWithoutCrashes(() -> {
                    buggy().haveAnotherGamble();
                    weir.advance(Duration.ZERO);
                }))
                .hasMessageContaining("Buggy(2) is paused");
    }

    @Test
    void aPausedAgentFailsEveryCall() {
        weir.get(Buggy.class, new Buggy.Id(1)).trigger(Buggy::gambleAndWait);
        weir.advance(Duration.ZERO);

        assertThatThrownBy(weir::restart).isInstanceOf(AssertionError.class).hasMessageContaining("is paused");
        assertThatThrownBy(buggy()::charge).isInstanceOf(AssertionError.class).hasMessageContaining("is paused");
    }

    @Test
    void theFailingRunCanBeRepeatedAlone() {
        Executable body = () -> {
            CHARGES.clear();
            buggy().charge();
            assertThat(CHARGES).hasSize(1);
        };
        String message = catchThrowable(() -> weir.crashAtEveryCommit(body)).getMessage();
        Matcher advice = Pattern.compile("crashBeforeCommit\\((\\d+), ").matcher(message);
        assertThat(advice.find()).as(message).isTrue();
        int commit = Integer.parseInt(advice.group(1));

        assertThatThrownBy(() -> weir.crashBeforeCommit(commit, body))
                .hasMessageContainingAll("a crash before commit " + commit, "but was: 2");
        weir.crashAfterCommit(commit, body);
    }

    @Test
    void everyRunMakesTheSameCommitsAndDrawsTheSameValues() {
        List<String> reports = new ArrayList<>();
        List<UUID> drawn = new ArrayList<>();
        for (int run = 0; run < 10; run++) {
            reports.add(catchThrowable(() -> weir.crashBeforeCommit(1000, () -> {
                        drawn.add(lab("a").draw());
                        lab("a").addAt("b", 1);
                        lab("b").shout(lab("a").shout(AgentStream.of("a", "b", "c")))
                                .toList();
                        lab("a").nap(Duration.ofDays(1));
                    }))
                    .getMessage());
        }

        assertThat(Set.copyOf(reports)).singleElement().asString().contains("made only");
        assertThat(Set.copyOf(drawn)).hasSize(1);
    }

    @Test
    void aCrashTestThatWouldTestNothingFails() {
        Feed<String> early = weir.feed();

        assertThatThrownBy(() -> weir.crashAtEveryCommit(() -> {})).hasMessageContaining("no commit");
        assertThatThrownBy(() -> weir.crashAtEveryCommit(() -> lab("a").boom()))
                .hasMessageContainingAll("without any crash", "boom");
        assertThatThrownBy(() -> weir.crashAtEveryCommit(() -> weir.crashAtEveryCommit(() -> {})))
                .hasMessageContaining("cannot hold another");
        assertThatThrownBy(() -> weir.crashAtEveryCommit(() -> early.emit("a"))).hasMessageContaining("is over");
    }

    private Throwable passesOnlyWithoutCrashes(Executable body) throws Throwable {
        body.execute();
        Throwable failure = catchThrowable(() -> weir.crashAtEveryCommit(body));
        assertThat(failure).isInstanceOf(AssertionError.class).hasMessageStartingWith("The test fails with a crash");
        return failure;
    }
}

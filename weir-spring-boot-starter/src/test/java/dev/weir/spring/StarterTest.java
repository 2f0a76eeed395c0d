package dev.weir.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Secret;
import dev.weir.embed.Health;
import dev.weir.embed.Weir;
import dev.weir.spring.desk.Desk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;

class StarterTest {
    private static final String CONFIG = "weir.agents.desk.config.";
    private static final String SECRET = "open-sesame";

    static class Greeters {
        /** It takes Weir, as a bean does that both serves agents and calls them. */
        @Bean
        UnaryOperator<String> polite(Weir weir) {
            return name -> "Good day, " + name;
        }

        @Bean
        UnaryOperator<String> rude() {
            return name -> "Oi, " + name;
        }
    }

    private final ApplicationContextRunner bare = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(WeirAutoConfiguration.class))
            .withPropertyValues(
                    "spring.application.name=office", "weir.in-memory=true", "weir.packages=dev.weir.spring.desk");

    private final ApplicationContextRunner configured = bare.withPropertyValues(
            CONFIG + "seat-count=3", CONFIG + "lock.timeout=30s", CONFIG + "lock.key=" + SECRET);

    private final ApplicationContextRunner office = configured.withUserConfiguration(Greeters.class);

    private static Desk desk(ApplicationContext context) {
        return context.getBean(Weir.class).get(Desk.class, new Desk.Id("Ann")).call();
    }

    @Test
    void anAgentGetsItsIdBeansAndValues() {
        office.withPropertyValues("desk.mark=!")
                .run(context -> assertThat(desk(context).greet()).isEqualTo("Good day, Ann!"));
    }

    @Test
    void aConfigComesFromPropertiesOrFromABean() {
        office.run(
                context -> assertThat(desk(context).describe()).isEqualTo("3 PT30S 11 Optional.empty Optional.empty"));
        office.withPropertyValues(CONFIG + "lamp.watts=40", CONFIG + "motto=tidy")
                .run(context ->
                        assertThat(desk(context).describe()).endsWith("Optional[Lamp[watts=40]] Optional[tidy]"));
        Desk.Lock lock = new Desk.Lock(Duration.ofSeconds(1), Secret.of("key", "sesame"));
        bare.withUserConfiguration(Greeters.class)
                .withBean(Desk.Config.class, () -> new Desk.Config(9, lock, Optional.empty(), Optional.empty()))
                .run(context -> assertThat(desk(context).describe()).startsWith("9 PT1S 6 "));
    }

    @Test
    void theStoreKeyComesFromProperties(@TempDir Path data) {
        var signing = office.withPropertyValues(
                "weir.in-memory=false", "weir.data=" + data, "weir.api-port=0", "weir.token=a-token-of-the-test");
        signing.withPropertyValues("weir.store-key=" + "ab".repeat(32))
                .run(context -> assertThat(context).hasNotFailed());
        signing.withPropertyValues("weir.store-key=" + "cd".repeat(32), "weir.lost-store-key=another")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("sealed with the store key"));
        signing.withPropertyValues("weir.store-key-file=nowhere")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("nowhere does not exist"));
    }

    @Test
    void weirStopsWithTheContextAndItsHealthSaysSo() {
        AtomicReference<HealthIndicator> health = new AtomicReference<>();
        office.run(context -> {
            health.set(context.getBean(HealthIndicator.class));
            assertThat(health.get().health().getStatus()).isEqualTo(Status.UP);
        });
        assertThat(health.get().health().getStatus()).isEqualTo(Status.OUT_OF_SERVICE);
    }

    @Test
    void aStoreThatTakesNoWritesIsDownAndAPauseIsOnlyListed() {
        assertThat(HealthReport.of(new Health(Health.Status.READ_ONLY, List.of()), Optional.empty())
                        .status())
                .isEqualTo("DOWN");
        HealthReport failed = HealthReport.of(new Health(Health.Status.STOPPED, List.of()), Optional.of("stalled"));
        assertThat(failed.status()).isEqualTo("DOWN");
        assertThat(failed.details().get("problem")).isEqualTo("stalled");
        HealthReport paused = HealthReport.of(new Health(Health.Status.UP, List.of("why")), Optional.empty());
        assertThat(paused.status()).isEqualTo("UP");
        assertThat(paused.details().get("pauses")).isEqualTo(List.of("why"));
    }

    @Test
    void theActuatorIsOptional() {
        office.withClassLoader(new FilteredClassLoader(HealthIndicator.class))
                .run(context -> assertThat(context).hasSingleBean(Weir.class).doesNotHaveBean("weirHealthIndicator"));
    }

    @Test
    void itCanBeTurnedOff() {
        bare.withPropertyValues("weir.enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean(Weir.class));
    }

    @Test
    void aMissingBeanOrValueStopsTheStart() {
        configured.run(context -> assertThat(context)
                .getFailure()
                .hasStackTraceContaining("DeskAgent")
                .hasStackTraceContaining("No qualifying bean"));
        bare.run(context -> assertThat(context).getFailure().hasStackTraceContaining(CONFIG + "seat-count is not set"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            weir.tokn=open-sesame                    | Unknown properties: weir.tokn. Weir reads
            weir.agents.desk.config.key=open-sesame  | Unknown properties: weir.agents.desk.config.key.
            weir.token=open-sesame now               | The token
            weir.token=${SHOP_UNSET}                 | which is not set. Set that variable
            weir.accept-format1-changes=perhaps      | Failed to bind properties under 'weir.accept-format1-changes'
            weir.api-port=0                          | needs a token
            weir.in-memory=false                     | Set weir.data to a folder
            spring.application.name=                 | Set weir.application
            weir.tls.key=key.pem                     | TLS needs both
            weir.jwt.issuer=me                       | exactly one of weir.jwt.jwks
            weir.packages=nowhere                    | No class in the packages [nowhere]
            weir.packages=dev.weir.spring.bean       | Remove its @Component
            weir.packages=dev.weir.spring.field      | FieldBell.sound would never be injected
            weir.packages=dev.weir.spring.twice      | Put @Autowired on exactly one
            """)
    void aMistakeStopsTheStartAndShowsNoSecret(String property, String message) {
        office.withPropertyValues(property).run(context -> {
            assertThat(context).getFailure().hasStackTraceContaining(message);
            for (Throwable cause = context.getStartupFailure(); cause != null; cause = cause.getCause()) {
                assertThat(cause.toString()).doesNotContain(SECRET);
            }
        });
    }
}

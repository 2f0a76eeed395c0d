package dev.weir.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.weir.embed.Weir;
import dev.weir.spring.clerk.Clerk;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.sdk.testing.junit5.OpenTelemetryExtension;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class SignalsTest {
    @RegisterExtension
    static final OpenTelemetryExtension TELEMETRY = OpenTelemetryExtension.create();

    private final ApplicationContextRunner office = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(WeirAutoConfiguration.class))
            .withPropertyValues(
                    "spring.application.name=office",
                    "weir.in-memory=true",
                    "weir.packages=dev.weir.spring.clerk",
                    "weir.api-port=0",
                    "weir.token=t");

    private static String get(Weir weir, String path) throws IOException {
        URLConnection http =
                URI.create("http://127.0.0.1:" + weir.apiPort() + path).toURL().openConnection(Proxy.NO_PROXY);
        http.setRequestProperty("Authorization", "Bearer t");
        try (InputStream body = http.getInputStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }

    @Test
    void aReplayRepeatsNeitherLinesNorSpans() {
        List<String> lines = new CopyOnWriteArrayList<>();
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                lines.add(event.getFormattedMessage() + " "
                        + event.getMDCPropertyMap().get("agent"));
            }
        };
        appender.start();
        ((Logger) LoggerFactory.getLogger(Clerk.class)).addAppender(appender);

        office.withBean(OpenTelemetry.class, TELEMETRY::getOpenTelemetry).run(context -> {
            Weir weir = context.getBean(Weir.class);
            assertThat(weir.get(Clerk.class).call().file("a")).isEqualTo("a!");
            weir.close();
            assertThat(weir.start().get(Clerk.class).call().file("b")).isEqualTo("b!");
            assertThat(get(weir, "/metrics")).contains("weir_replays_total 1.0");
            weir.close();
            assertThat(TELEMETRY.getSpans())
                    .extracting(SpanData::getName)
                    .containsExactlyInAnyOrder("stamp", "Clerk.file", "stamp", "Clerk.file");
        });
        assertThat(lines).containsExactly("Filing a office/local/Clerk()", "Filing b office/local/Clerk()");
    }

    @Test
    @Timeout(60)
    void retentionRemovesAFinishedCall() {
        office.withPropertyValues("weir.retention=1ms").run(context -> {
            Weir weir = context.getBean(Weir.class);
            assertThat(weir.get(Clerk.class).call().file("a")).isEqualTo("a!");
            String id = get(weir, "/v1/agents").replaceFirst(".*\"id\":\"(\\w+)\".*", "$1");
            // The call goes with the journal before its checkpoint.
            while (!get(weir, "/v1/agents/" + id).contains("\"calls\":[]")) {
                Thread.sleep(20);
            }
        });
    }
}

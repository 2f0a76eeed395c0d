package dev.weir.spring;

import dev.weir.embed.Weir;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.core.env.Environment;

/** The properties under {@code weir}, as calls on a builder. */
final class Settings {
    private final Properties properties;

    Settings(Environment environment) {
        this.properties = new Properties(environment);
    }

    Optional<List<String>> packages() {
        return properties.get("weir.packages", Bindable.listOf(String.class));
    }

    void applyTo(Weir.Builder builder, Set<Class<?>> configTypes, BeanFactory beans) {
        var _ = packages();
        var _ = properties.get("weir.enabled", Boolean.class);
        builder.application(text("weir.application")
                .or(() -> text("spring.application.name"))
                .orElseThrow(() -> new IllegalStateException(
                        "The application has no name. Set weir.application or spring.application.name.")));
        text("weir.environment").ifPresent(builder::environment);
        applyData(builder);
        path("weir.store-key-file").ifPresent(builder::storeKeyFile);
        properties.resolved("weir.store-key").ifPresent(builder::storeKey);
        text("weir.lost-store-key").ifPresent(builder::lostStoreKey);
        text("weir.host").ifPresent(builder::host);
        properties.get("weir.allowed-hosts", String[].class).ifPresent(builder::allowedHosts);
        properties.get("weir.port", Integer.class).ifPresent(builder::port);
        properties.get("weir.api-port", Integer.class).ifPresent(builder::apiPort);
        properties.resolved("weir.token").ifPresent(builder::token);
        path("weir.client-tokens").ifPresent(builder::clientTokens);
        properties.get("weir.drain-timeout", Duration.class).ifPresent(builder::drainTimeout);
        properties.get("weir.step-timeout", Duration.class).ifPresent(builder::stepTimeout);
        properties.get("weir.retention", Duration.class).ifPresent(builder::retention);
        properties.get("weir.accept-format1-changes", Boolean.class).ifPresent(builder::acceptFormat1Changes);
        applyTls(builder);
        new JwtProperties(properties).read().ifPresent(builder::jwt);
        ConfigBinder binder = new ConfigBinder(properties);
        configTypes.forEach(type -> {
            Object bean = beans.getBeanProvider(type).getIfAvailable();
            String prefix = "weir.agents."
                    + DataObjectPropertyName.toDashedForm(
                            type.getDeclaringClass().getSimpleName()) + ".config";
            builder.config((Record) (bean != null ? bean : binder.bindRecord(prefix, type)));
        });
        properties.requireAllKnown();
    }

    private void applyData(Weir.Builder builder) {
        Optional<Path> data = path("weir.data");
        // It wins, so that a test can set it over the application's folder.
        if (properties.get("weir.in-memory", Boolean.class).orElse(false)) {
            builder.inMemory();
        } else {
            builder.data(data.orElseThrow(() -> new IllegalStateException(
                    "The data has no place. Set weir.data to a folder, or weir.in-memory to true for a test.")));
        }
    }

    private void applyTls(Weir.Builder builder) {
        Optional<Path> certificate = path("weir.tls.certificate");
        Optional<Path> key = path("weir.tls.key");
        if (certificate.isPresent() && key.isPresent()) {
            builder.tls(certificate.get(), key.get());
        } else if (certificate.isPresent() || key.isPresent()) {
            throw new IllegalStateException("TLS needs both weir.tls.certificate and weir.tls.key.");
        }
    }

    private Optional<String> text(String name) {
        return properties.get(name, String.class).filter(value -> !value.isEmpty());
    }

    /** Spring's own conversion would look for a relative path on the class path first. */
    private Optional<Path> path(String name) {
        return properties.resolved(name).filter(value -> !value.isEmpty()).map(Path::of);
    }
}

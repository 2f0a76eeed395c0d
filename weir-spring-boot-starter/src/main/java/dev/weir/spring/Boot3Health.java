package dev.weir.spring;

import dev.weir.embed.Weir;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The health indicator, in the package that Boot 3 has it in. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(HealthIndicator.class)
final class Boot3Health {
    @Bean
    HealthIndicator weirHealthIndicator(Weir weir) {
        return () -> {
            HealthReport report = HealthReport.of(weir.health(), weir.problem());
            return Health.status(report.status()).withDetails(report.details()).build();
        };
    }
}

package dev.weir.spring;

import dev.weir.embed.Health;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Weir's health in the actuator's words, which both versions of Boot share. */
record HealthReport(String status, Map<String, ?> details) {
    static HealthReport of(Health health, Optional<String> problem) {
        String status = switch (health.status()) {
            case UP -> "UP";
            case READ_ONLY -> "DOWN";
            case DRAINING, STOPPED -> "OUT_OF_SERVICE";
        };
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("state", health.status().name());
        details.put("pauses", health.pauses());
        problem.ifPresent(reason -> details.put("problem", reason));
        return new HealthReport(problem.isPresent() ? "DOWN" : status, details);
    }
}

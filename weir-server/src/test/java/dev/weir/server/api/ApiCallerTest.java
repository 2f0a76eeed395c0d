package dev.weir.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

class ApiCallerTest {
    private static ApiCaller billing(String... types) {
        return ApiCaller.client("billing", Set.of(types));
    }

    @Test
    void anEditEndsOnlyWhatTheTokenHasLost() {
        assertThat(billing("A").continues(billing("A", "B"), "A")).isTrue();
        assertThat(billing("A").continues(billing("A", "B"), "B")).isFalse();
        assertThat(billing("A").continues(billing(), null)).isFalse();
        assertThat(billing("A").continues(billing("A", "B"), null)).isFalse();
        assertThat(billing("A", "B").continues(billing("A"), null)).isTrue();
        assertThat(billing().continues(billing("A"), null)).isFalse();
        assertThat(billing().continues(billing("A"), "A")).isFalse();
        assertThat(billing().continues(billing(), "A")).isTrue();
        assertThat(billing().continues(ApiCaller.ADMIN, "A")).isFalse();
    }
}

package dev.weir.server.routes;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Endpoint;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.schema.agent.DefinitionException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class DefinitionErrorsTest {
    @TestFactory
    Stream<DynamicTest> wrongStreams() {
        return refusals(WrongStreams.class, "run");
    }

    @TestFactory
    Stream<DynamicTest> wrongEndpoints() {
        return refusals(WrongEndpoints.class, "run");
    }

    @TestFactory
    Stream<DynamicTest> wrongMounts() {
        return refusals(WrongMounts.class);
    }

    @TestFactory
    Stream<DynamicTest> clashes() {
        return refusals(WrongPairs.class, "run", "other");
    }

    @AgentDefinition(mount = "/shared")
    public interface First {
        @Endpoint(method = "GET", path = "/a")
        int one();
    }

    @AgentDefinition(mount = "/shared/a")
    public interface Second {
        @Endpoint(method = "GET", path = "/")
        int two();
    }

    @Test
    void aClashBetweenAgentsNamesBoth() {
        assertThatThrownBy(() -> Fixtures.table(First.class, Second.class))
                .isInstanceOf(DefinitionException.class)
                .hasMessageContainingAll("First.one", "Second", "two", "GET /shared/a");
    }

    private static Stream<DynamicTest> refusals(Class<?> agents, String... methods) {
        return Stream.of(agents.getDeclaredClasses())
                .map(agent -> dynamicTest(agent.getSimpleName(), () -> {
                    var refusal = assertThatThrownBy(
                                    () -> RouteTable.of(List.of(AgentSchema.of(agent))), agent.getSimpleName())
                            .isInstanceOf(DefinitionException.class)
                            .hasMessageContaining(agent.getSimpleName())
                            .hasMessageContainingAll(
                                    agent.getAnnotation(Refused.class).value());
                    Stream.of(methods).forEach(method -> refusal.hasMessageContaining("." + method));
                }));
    }
}

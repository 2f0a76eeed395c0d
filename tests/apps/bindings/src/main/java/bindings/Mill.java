package bindings;

import static dev.weir.api.DurableStreamSlot.Source.INPUT;
import static dev.weir.api.DurableStreamSlot.Source.OUTPUT;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.DurableStreamPolicy;
import dev.weir.api.DurableStreamSlot;
import dev.weir.api.Endpoint;
import dev.weir.api.Header;
import dev.weir.api.UByte;
import java.util.List;
import java.util.Optional;

/** Endpoints with streams. */
@AgentDefinition(mount = "/mills/{name}")
public interface Mill {
    record Id(String name) {}

    record Order(String item, List<Long> serials, Optional<String> note) {}

    @Endpoint(method = "POST", path = "/prefix-in-path/{prefix}")
    @Endpoint(method = "POST", path = "/prefix-in-query?p={prefix}")
    @Endpoint(method = "POST", path = "/prefix-in-body")
    AgentStream<String> prefix(String prefix, AgentStream<String> input);

    @Endpoint(method = "POST", path = "/prefix-in-header")
    AgentStream<String> prefixFromHeader(@Header("X-Prefix") String prefix, AgentStream<String> input);

    @Endpoint(method = "POST", path = "/prefix-twice?p={prefix}")
    AgentStream<String> prefixTwice(String prefix, String more, AgentStream<String> input);

    /** Throws at a negative number. */
    @Endpoint(method = "POST", path = "/sum")
    long sum(AgentStream<Integer> input);

    @Endpoint(method = "POST", path = "/first")
    Optional<String> first(AgentStream<String> input);

    /** Notes each item, and then how the input ended. */
    @Endpoint(method = "POST", path = "/watch")
    void watch(AgentStream<String> input);

    @Endpoint(method = "GET", path = "/notes")
    List<String> notes();

    @Endpoint(method = "POST", path = "/orders")
    AgentStream<Order> orders(AgentStream<Order> input);

    @Endpoint(method = "POST", path = "/rows")
    AgentStream<List<Integer>> rows(AgentStream<List<Integer>> input);

    @Endpoint(method = "POST", path = "/audio")
    @DurableStreamSlot(source = INPUT, slot = "input", contentType = "audio/wav")
    @DurableStreamSlot(source = OUTPUT, slot = "$result", name = "sound", contentType = "audio/x-raw")
    AgentStream<UByte> audio(AgentStream<UByte> input);

    @Endpoint(method = "POST", path = "/open")
    @Endpoint(method = "POST", path = "/no-writes")
    @Endpoint(method = "POST", path = "/no-slot-delete")
    @Endpoint(method = "POST", path = "/no-session-delete")
    @Endpoint(method = "POST", path = "/one-reader")
    @Endpoint(method = "POST", path = "/slow")
    @Endpoint(method = "POST", path = "/small")
    @Endpoint(method = "POST", path = "/generous")
    @Endpoint(method = "POST", path = "/cached")
    @Endpoint(method = "PUT", path = "/renamed")
    @DurableStreamSlot(source = INPUT, slot = "input", name = "in", endpointMethod = "PUT", endpointPath = "/renamed")
    @DurableStreamPolicy(allowExternalWrites = false, endpointMethod = "POST", endpointPath = "/no-writes")
    @DurableStreamPolicy(allowStreamDelete = false, endpointMethod = "POST", endpointPath = "/no-slot-delete")
    @DurableStreamPolicy(allowInvocationDelete = false, endpointMethod = "POST", endpointPath = "/no-session-delete")
    @DurableStreamPolicy(maxConcurrentReadersPerStream = 1, endpointMethod = "POST", endpointPath = "/one-reader")
    @DurableStreamPolicy(maxAppendRequestsPerSecondPerStream = 1, endpointMethod = "POST", endpointPath = "/slow")
    @DurableStreamPolicy(cacheSeconds = 60, endpointMethod = "POST", endpointPath = "/cached")
    @DurableStreamPolicy(maxBodyBytes = 16, endpointMethod = "POST", endpointPath = "/small")
    @DurableStreamPolicy(
            maxBodyBytes = 1_000_000,
            maxConcurrentReadersPerStream = 100,
            endpointMethod = "POST",
            endpointPath = "/generous")
    AgentStream<String> echo(AgentStream<String> input);
}

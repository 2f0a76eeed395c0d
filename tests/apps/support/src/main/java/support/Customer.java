package support;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Claims;
import dev.weir.api.DurableStreamPolicy;
import dev.weir.api.Endpoint;
import dev.weir.api.Result;

@AgentDefinition(mount = "/customers/{user}", owner = "user")
public interface Customer {
    record Id(String user) {}

    @Endpoint(method = "POST", path = "/refunds/{order}", requires = "scope=refunds", refuses = "409 ALREADY_REFUNDED")
    String refund(Claims claims, String order);

    @Endpoint(method = "GET", path = "/orders/{order}", errStatus = 422)
    Result<Integer, String> price(String order);

    @Endpoint(method = "POST", path = "/refuse?status={status}")
    void refuse(int status);

    @Endpoint(method = "POST", path = "/crash")
    void crash();

    @Endpoint(method = "GET", path = "/shared", requires = "iss=https://id.example.com or https://partner.example.com")
    default void shared() {}

    @Endpoint(method = "POST", path = "/crash-later")
    AgentStream<String> crashLater();

    @Endpoint(method = "POST", path = "/chat", refuses = "402 NO_CREDIT")
    @DurableStreamPolicy(allowEffectsInForks = true)
    AgentStream<String> chat(Claims claims, AgentStream<String> questions);

    @Endpoint(method = "POST", path = "/pay")
    AgentStream<String> pay(AgentStream<String> files);

    @Endpoint(method = "POST", path = "/sealed")
    @DurableStreamPolicy(allowForks = false)
    AgentStream<String> sealed(AgentStream<String> input);
}

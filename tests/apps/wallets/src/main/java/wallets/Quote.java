package wallets;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Durable;
import dev.weir.api.Endpoint;

@AgentDefinition(mount = "/quotes/{currency}", ephemeral = true)
public interface Quote {
    record Id(Currency currency) {}

    @Endpoint(method = "POST", path = "/draw")
    String draw();

    final class Impl implements Quote {
        @Override
        public String draw() {
            return Durable.randomUuid().toString();
        }
    }
}

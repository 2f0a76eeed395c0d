package wallets;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Endpoint;

@AgentDefinition(mount = "/wallets/{currency}")
public interface Wallet {
    record Id(Currency currency) {}

    @Endpoint(method = "POST", path = "/add")
    int add(int cents);

    @Endpoint(method = "POST", path = "/fill")
    AgentStream<Integer> fill(AgentStream<Integer> input);

    final class Impl implements Wallet {
        private int cents;

        @Override
        public int add(int more) {
            cents += more;
            return cents;
        }

        @Override
        public AgentStream<Integer> fill(AgentStream<Integer> input) {
            return input.map(this::add);
        }
    }
}

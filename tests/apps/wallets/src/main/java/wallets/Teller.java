package wallets;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Agents;
import dev.weir.api.Endpoint;

@AgentDefinition(mount = "/teller")
public interface Teller {
    /** Returns how many payments there have been, and the wallet's balance. */
    @Endpoint(method = "POST", path = "/pay/{currency}")
    String pay(Currency currency);

    final class Impl implements Teller {
        private int payments;

        @Override
        public String pay(Currency currency) {
            return ++payments + " "
                    + Agents.get(Wallet.class, new Wallet.Id(currency)).call().add(1);
        }
    }
}

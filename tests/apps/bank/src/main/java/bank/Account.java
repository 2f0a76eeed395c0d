package bank;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.ClientSettable;
import dev.weir.api.Endpoint;
import dev.weir.api.Principal;
import dev.weir.api.Restrict;
import dev.weir.api.Secret;
import java.util.List;
import java.util.Optional;

@AgentDefinition(mount = "/accounts/{name}")
public interface Account {
    record Id(String name) {}

    record Config(Fee fee, Secret<String> key) {}

    record Fee(@Restrict.Range(min = 0) @ClientSettable int cents, String currency) {}

    record Note(String text, Optional<Integer> stars) {}

    /** Returns the balance. */
    long deposit(@Restrict.Range(min = 0) int cents);

    void empty();

    void fail(String why);

    Note echo(Note note);

    String fee();

    /** Returns the phantom id of a copy. */
    String split();

    String greet(Principal user);

    int count(List<Principal> users);

    /** Adds the fee to each amount. */
    @Endpoint(method = "PUT", path = "/charge")
    AgentStream<Integer> charge(AgentStream<Integer> amounts);
}

package dev.weir.server.session;

import dev.weir.protocol.session.Keyring;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.server.access.Denials;
import dev.weir.server.api.ApiAccess;
import dev.weir.server.api.ApiCaller;
import dev.weir.server.api.ApiRoute;
import dev.weir.server.http.Exchange;
import dev.weir.server.http.Exchanges;
import dev.weir.server.vault.SigningKeys;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Has the keys that sign sessions' tokens at hand, and lets the admin list, rotate and retire them. */
public final class SigningKeysRoute implements ApiRoute {
    private static final Pattern PATH = Pattern.compile("/v1/signing-keys(?:/(\\d{1,9}))?");

    private final SigningKeys keys;
    private final ApiAccess access;
    private final Exchanges exchanges;
    private volatile Keyring current;

    public SigningKeysRoute(SigningKeys keys, ApiAccess access, Exchanges exchanges) {
        this.keys = keys;
        this.access = access;
        this.exchanges = exchanges;
        this.current = keys.stored();
    }

    public Keyring current() {
        return current;
    }

    /** Takes up what other nodes have changed. Blocks. */
    public void refresh() {
        adopt(keys.stored());
    }

    /** Keys are added at the top and otherwise only removed, which tells the later of two rings. */
    private synchronized Keyring adopt(Keyring ring) {
        int newest = Integer.compare(ring.keys().lastKey(), current.keys().lastKey());
        if (newest > 0 || (newest == 0 && ring.keys().size() < current.keys().size())) {
            current = ring;
        }
        return ring;
    }

    @Override
    public boolean handle(HttpServerRequest request) {
        Matcher path = PATH.matcher(String.valueOf(request.path()));
        if (!path.matches()) {
            return false;
        }
        Exchange exchange = exchanges.begin(request);
        exchange.guard(() -> {
            ApiCaller caller = access.authenticate(request);
            if (caller == null) {
                throw ApiAccess.unauthorized();
            }
            if (!caller.admin()) {
                throw Denials.forbidden("Only the admin token may manage signing keys.");
            }
            exchange.then(
                    change(exchange, path.group(1)).thenApply(this::adopt),
                    ring -> exchange.answer(
                            200,
                            MediaTypes.JSON,
                            new JsonObject()
                                    .put("keys", List.copyOf(ring.keys().keySet()))
                                    .put("active", ring.keys().lastKey())
                                    .toBuffer()
                                    .getBytes()));
        });
        return true;
    }

    private CompletableFuture<Keyring> change(Exchange exchange, @Nullable String id) {
        if (id != null) {
            exchange.requireMethod("DELETE");
            return inBackground(() -> keys.retire(Integer.parseInt(id)));
        }
        exchange.requireMethod("GET", "POST");
        return inBackground(exchange.method().equals("POST") ? keys::rotate : keys::stored);
    }

    private static CompletableFuture<Keyring> inBackground(Supplier<Keyring> work) {
        return CompletableFuture.supplyAsync(work, Thread::startVirtualThread);
    }
}

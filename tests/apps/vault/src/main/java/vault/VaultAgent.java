package vault;

import dev.weir.api.Durable;
import dev.weir.api.Secret;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;

final class VaultAgent implements Vault {
    private final List<Integer> fees = new ArrayList<>();

    /** It cannot be stored, so each load replays every read of the configuration. */
    private final StringWriter ledger = new StringWriter();

    @Override
    public List<Integer> charge() {
        fees.add(Durable.config(Config.class).fee().cents());
        ledger.append(fees.getLast().toString());
        return fees;
    }

    @Override
    public int keyLength() {
        Secret<String> key = key();
        return Durable.run("length", Integer.class, _ -> key.get().length());
    }

    @Override
    public String describe() {
        return Durable.config(Config.class).toString();
    }

    @Override
    public String echoKey() {
        Secret<String> key = key();
        return Durable.run("echo", String.class, _ -> "sent " + key.get());
    }

    @Override
    public void failWithKey() {
        Secret<String> key = key();
        Durable.run("fail", _ -> {
            throw new IllegalStateException("refused " + key.get(), new IOException("bad key " + key.get()));
        });
    }

    @Override
    public boolean effectHasOwnLoader() {
        return Durable.run(
                "loader",
                Boolean.class,
                _ -> Vault.class.getClassLoader().equals(Thread.currentThread().getContextClassLoader()));
    }

    private static Secret<String> key() {
        return Durable.config(Config.class).bank().key();
    }
}

package dev.weir.embed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Endpoint;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A program is started again with other code, while one of its agents has a stream open. */
@Timeout(60)
class NewCodeTest {
    private static final Till.Id A = new Till.Id("a");

    @AgentDefinition(mount = "/tills/{name}")
    interface Till {
        record Id(String name) {}

        @Endpoint(method = "POST", path = "/sell")
        AgentStream<String> sell(AgentStream<Integer> prices);

        List<String> receipts();
    }

    /** Plain data that can change, which would be stored if the agent had made it. */
    static final class Shop {
        String name;

        Shop(String name) {
            this.name = name;
        }
    }

    static final class FirstTill implements Till {
        private final Shop shop;
        private final List<String> receipts = new ArrayList<>();
        private int total;

        FirstTill(Shop shop) {
            this.shop = shop;
        }

        @Override
        public AgentStream<String> sell(AgentStream<Integer> prices) {
            return prices.map(price -> {
                total += price;
                receipts.add(shop.name + " " + total);
                return receipts.getLast();
            });
        }

        @Override
        public List<String> receipts() {
            return receipts;
        }
    }

    static final class SecondTill implements Till {
        private final Shop shop;
        private final List<String> receipts = new ArrayList<>();
        private long total;

        SecondTill(Shop shop) {
            this.shop = shop;
        }

        @Override
        public AgentStream<String> sell(AgentStream<Integer> prices) {
            return prices.map(price -> {
                total += 10L * price;
                receipts.add(shop.name + ": " + total);
                return receipts.getLast();
            });
        }

        @Override
        public List<String> receipts() {
            return receipts;
        }
    }

    @Test
    void theNextItemGetsTheNewCodeAndTheNewInjectedObject(@TempDir Path data) throws Exception {
        try (Weir weir = builder(data)
                .agent(FirstTill.class, Till.Id.class, _ -> new FirstTill(new Shop("old")))
                .start()) {
            sell(weir, "[1,2]", "[\"old 1\",\"old 3\"]");
        }
        try (Weir weir = builder(data)
                .agent(SecondTill.class, Till.Id.class, _ -> new SecondTill(new Shop("new")))
                .start()) {
            sell(weir, "[4]", "[\"old 1\",\"old 3\",\"new: 43\"]");
            assertThat(weir.get(Till.class, A).call().receipts()).containsExactly("old 1", "old 3", "new: 43");
        }
    }

    private static Weir.Builder builder(Path data) {
        return Weir.builder().application("shop").data(data).port(0);
    }

    private static void sell(Weir weir, String prices, String allReceipts) throws IOException, InterruptedException {
        HttpURLConnection append = open(weir, "prices");
        append.setRequestMethod("POST");
        append.setRequestProperty("Content-Type", "application/json");
        append.setDoOutput(true);
        append.getOutputStream().write(prices.getBytes(UTF_8));
        assertThat(append.getResponseCode()).isEqualTo(204);
        append.disconnect();

        long count = commas(allReceipts);
        Labs.until(() -> commas(receipts(weir)) >= count);
        assertThat(receipts(weir)).isEqualTo(allReceipts);
    }

    private static long commas(String json) {
        return json.chars().filter(c -> c == ',').count();
    }

    private static String receipts(Weir weir) {
        try (var body = open(weir, "$result").getInputStream()) {
            return new String(body.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static HttpURLConnection open(Weir weir, String stream) throws IOException {
        return (HttpURLConnection)
                URI.create("http://127.0.0.1:" + weir.port() + "/tills/a/sell/invocations/s/streams/" + stream)
                        .toURL()
                        .openConnection(Proxy.NO_PROXY);
    }
}

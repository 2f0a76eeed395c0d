package dev.weir.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.core.Owner;
import io.vertx.core.json.JsonObject;
import java.net.URLEncoder;
import java.util.HexFormat;
import java.util.List;

/** An agent as the admin API shows it. */
record StoredAgent(Weir weir, String id, String name) {

    /** Takes the full name, as in {@code shop/local/Till("a")}. */
    static StoredAgent named(Weir weir, String name) {
        return list(weir, "?name=" + URLEncoder.encode(name, UTF_8)).getFirst();
    }

    static StoredAgent withSession(Weir weir, String session) {
        return all(weir).stream()
                .filter(agent -> agent.get("").text().contains("\"session\":\"" + session + "\""))
                .findFirst()
                .orElseThrow();
    }

    /** Returns the first page of agents. */
    static List<StoredAgent> all(Weir weir) {
        return list(weir, "");
    }

    private static List<StoredAgent> list(Weir weir, String query) {
        return weir.api("GET", "/v1/agents" + query).send().expect(200).object().getJsonArray("agents").stream()
                .map(JsonObject.class::cast)
                .map(agent -> new StoredAgent(weir, agent.getString("id"), agent.getString("name")))
                .toList();
    }

    Owner owner() {
        return new Owner(HexFormat.fromHexDigitsToLong(id, 0, 16), HexFormat.fromHexDigitsToLong(id, 16, 32));
    }

    String journal() {
        return get("/journal?limit=1000").text();
    }

    /** Waits until nothing prevents a checkpoint. An answer can be read before the turn that gave it has ended. */
    void awaitCheckpoint() {
        Await.until(() -> !get("?checkpoint=true").object().containsKey("noCheckpoint"));
        assertThat(get("").object().getString("pause")).isNull();
    }

    private Reply get(String rest) {
        return weir.api("GET", "/v1/agents/" + id + rest).send().expect(200);
    }
}

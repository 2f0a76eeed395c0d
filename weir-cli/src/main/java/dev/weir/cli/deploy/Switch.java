package dev.weir.cli.deploy;

import dev.weir.cli.agent.Patience;
import dev.weir.cli.agent.Question;
import dev.weir.client.wire.Endpoint;
import dev.weir.client.wire.Rest;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** The options and the dialogue that a deploy and a rollback share: show what would change, ask, and switch. */
public final class Switch {

    static final String PATH = "/v1/deployments";

    @Option(names = "--environment", paramLabel = "NAME", description = "An environment other than the default one.")
    private @Nullable String environment;

    @Option(
            names = {"-y", "--yes"},
            description = "Goes ahead without asking.")
    private boolean yes;

    @Option(
            names = "--accept-orphans",
            description = "Allows a change after which no call reaches some stored agents, such as another Id.")
    private boolean acceptOrphans;

    @Option(
            names = "--check",
            description =
                    "Tries the code on the stored agents, and changes nothing. Exits with 1 if one would stay behind for good.")
    private boolean check;

    public @Nullable String environment() {
        return environment;
    }

    static JsonObject post(Endpoint server, String path, JsonObject request) throws IOException {
        byte[] answer = Patience.with(
                () -> Rest.post(server, PATH + path, request.toBuffer().getBytes()));
        try {
            return new JsonObject(Buffer.buffer(answer));
        } catch (DecodeException e) {
            throw new IOException(server + " does not answer like Weir's API port. Check the URL.", e);
        }
    }

    /** Returns the exit code. */
    public int carryOut(Endpoint server, String place, JsonObject order, PrintWriter out) throws IOException {
        JsonObject plan = post(server, "", order.copy().put("check", check));
        long current = plan.getLong("current");
        long revision = plan.getLong("revision");
        if (revision == current && !check) {
            out.println("Nothing changes: " + place + " on " + server + " is at revision " + current + ".");
            return ExitCode.OK;
        }
        out.println(place + " on " + server + (current == 0 ? " starts at" : " goes from revision " + current + " to")
                + " revision " + revision + ".");
        for (Object entry : plan.getJsonArray("changes")) {
            JsonObject change = (JsonObject) entry;
            out.println((change.getBoolean("breaking") ? "  BREAKING: " : "  ") + change.getString("text"));
        }
        JsonObject orphans = plan.getJsonObject("orphans");
        if (orphans != null) {
            list("Agents that no call would reach: ", orphans.getLong("count"), orphans.getJsonArray("named"), out);
        }
        JsonObject agents = plan.getJsonObject("agents");
        if (check) {
            report(agents, out);
            out.println("Nothing was changed.");
            return agents.getLong("stays") == 0 && (orphans == null || acceptOrphans) ? ExitCode.OK : ExitCode.SOFTWARE;
        }
        if (orphans != null && !acceptOrphans) {
            throw new IOException(orphans.getString("refusal"));
        }
        if (agents != null && agents.getLong("moves") + agents.getLong("waits") + agents.getLong("stays") > 0) {
            report(agents, out);
        }
        if (!yes && !Question.isAnsweredYes("Go ahead?")) {
            out.println("Nothing was changed.");
            return ExitCode.SOFTWARE;
        }
        JsonObject confirmed = order.copy().put("replaces", current).put("acceptOrphans", acceptOrphans);
        // Were a rollback repeated without its goal, it would go back one more.
        post(server, "", order.containsKey("bundle") ? confirmed : confirmed.put("to", revision));
        out.println("Revision " + revision + " is current.");
        return ExitCode.OK;
    }

    private static void report(JsonObject agents, PrintWriter out) {
        out.println("Agents that move: " + agents.getLong("moves"));
        list(
                "Agents that wait until their tasks are done: ",
                agents.getLong("waits"),
                agents.getJsonArray("waiting"),
                out);
        list("Agents that stay on their revision: ", agents.getLong("stays"), agents.getJsonArray("staying"), out);
        if (!agents.getBoolean("complete")) {
            out.println("There are more agents than were tried in time. To try all, use --check.");
        }
    }

    private static void list(String heading, long count, JsonArray named, PrintWriter out) {
        out.println(heading + count);
        named.stream()
                .map(JsonObject.class::cast)
                .forEach(agent -> out.println("  " + agent.getString("name") + ": " + agent.getString("reason") + "."));
        if (count > named.size()) {
            out.println("  and " + (count - named.size()) + " more");
        }
    }
}

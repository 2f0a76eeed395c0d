package dev.weir.cli.agent;

import dev.weir.client.wire.Endpoint;
import dev.weir.client.wire.Rest;
import dev.weir.schema.SchemaGraph;
import dev.weir.schema.agent.AgentIds;
import dev.weir.schema.agent.AgentName;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An agent that a server has, and the requests about it. */
record StoredAgent(Endpoint server, String id, String name) {
    static final String HELP =
            "[[APP/]ENV/]Type(ID...) as for invoke, a name or an id as list shows it, or a failure's reference.";

    /** The reference of a failure adds the number of its call. */
    private static final Pattern ID = Pattern.compile("([0-9a-f]{32})(-[0-9]+)?");

    private static final Pattern FORK = Pattern.compile("(?s)(.*[)\\]])( fork \\S+ of session \\S+)");

    static StoredAgent find(String typed, TargetOptions options) throws IOException {
        Matcher id = ID.matcher(typed);
        if (id.matches()) {
            Endpoint server = options.find(null, null).endpoint();
            return new StoredAgent(
                    server,
                    id.group(1),
                    Json.member(new StoredAgent(server, id.group(1), typed).get(""), "name", String.class));
        }
        Matcher fork = FORK.matcher(typed);
        AgentName name = parse(fork.matches() ? fork.group(1) : typed);
        Target target = options.find(name.application(), name.environment());
        // The name is tried as it stands first, since the type of a stored agent need not be deployed any more.
        String place = name.environment() == null
                ? target.application() + "/" + target.environment() + "/"
                : name.application() == null ? target.application() + "/" : "";
        List<?> found = search(target.endpoint(), ListCommand.parameter("name", place + typed));
        if (found.isEmpty() && !fork.matches()) {
            Map.Entry<String, SchemaGraph> type = new Catalog(Rest.get(target.endpoint(), Catalog.PATH))
                    .findId(target.application(), target.environment(), name.type());
            found = search(
                    target.endpoint(),
                    ListCommand.parameter("name", AgentIds.withPhantom(type.getKey() + "()", name.phantom()))
                            + ListCommand.parameter(
                                    "values", Call.plainId(name.type(), type.getValue(), name.arguments())));
        }
        if (found.size() != 1) {
            throw new InvokeException(
                    found.isEmpty()
                            ? "There is no agent " + Report.harmless(typed) + ". See 'weir agent list'."
                            : "Several forks have this name. Give the id that 'weir agent list --format json' shows.");
        }
        return new StoredAgent(
                target.endpoint(),
                Json.member(found.getFirst(), "id", String.class),
                Json.member(found.getFirst(), "name", String.class));
    }

    private static AgentName parse(String typed) {
        try {
            return AgentName.parse(typed);
        } catch (IllegalArgumentException e) {
            throw InvokeException.usage(String.valueOf(e.getMessage()));
        }
    }

    private static List<?> search(Endpoint server, String query) throws IOException {
        return Json.member(
                Json.parse(Patience.with(() -> Rest.get(server, "/v1/agents?" + query))), "agents", List.class);
    }

    Map<?, ?> get(String rest) throws IOException {
        return send(() -> Rest.get(server, path(rest)));
    }

    Map<?, ?> post(String rest) throws IOException {
        return send(() -> Rest.post(server, path(rest), new byte[0]));
    }

    Map<?, ?> delete(String rest) throws IOException {
        return send(() -> Rest.delete(server, path(rest)));
    }

    private String path(String rest) {
        return "/v1/agents/" + id + rest;
    }

    private static Map<?, ?> send(Patience.Request<byte[]> request) throws IOException {
        return (Map<?, ?>) Json.parse(Patience.with(request));
    }

    /** Returns the name as a terminal may show it. */
    @Override
    public String toString() {
        return Report.harmless(name);
    }
}

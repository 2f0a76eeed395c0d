package dev.weir.server.routes;

import dev.weir.schema.InvalidValueException;
import dev.weir.schema.agent.Slot;
import dev.weir.server.routes.ArgumentBinding.Location;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the curl commands that try one route. */
final class ExampleCommands {
    private static final Pattern SHELL_WORD = Pattern.compile("[A-Za-z0-9%:/._-]+");

    private final Route route;
    private final String origin;
    private final Match base;
    private final StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    private final List<String> argumentOptions = new ArrayList<>();

    private ExampleCommands(Route route, String origin) {
        this.route = route;
        this.origin = origin;
        this.base = sampleBase(route);
        StringJoiner body = new StringJoiner(",", "{", "}");
        for (ArgumentBinding argument : route.argumentBindings()) {
            switch (argument.location()) {
                case PATH -> {}
                case QUERY ->
                    Samples.texts(argument.binding())
                            .forEach(text ->
                                    query.add(PathSegments.encode(argument.key()) + "=" + PathSegments.encode(text)));
                case HEADER ->
                    Samples.texts(argument.binding())
                            .forEach(text -> argumentOptions.addAll(List.of("-H", argument.key() + ": " + text)));
                case BODY -> body.add(Samples.member(argument.key(), Samples.json(argument.binding())));
            }
        }
        if (route.hasBodyArguments()) {
            argumentOptions.addAll(bodyOptions("application/json", body.toString()));
        }
    }

    static List<String> of(Route route, String origin) {
        try {
            ExampleCommands commands = new ExampleCommands(route, origin);
            return route.streaming() ? commands.session() : commands.call();
        } catch (InvalidValueException | RequestException e) {
            // No example is better than one that the server would refuse.
            return List.of();
        }
    }

    private static Match sampleBase(Route route) {
        List<String> values = Stream.concat(route.idBindings().stream(), route.argumentBindings().stream())
                .filter(binding -> binding.location() == Location.PATH)
                .map(binding -> Samples.texts(binding.binding()).getFirst())
                .toList();
        Iterator<String> next = values.iterator();
        List<String> path = new ArrayList<>();
        route.template().segments().forEach(segment -> path.add(segment.variable() ? next.next() : segment.text()));
        Match match = Target.allOf(route).getFirst().match(path);
        route.id(match);
        return match;
    }

    private List<String> call() {
        return List.of(curl(route.httpMethod(), base.basePath() + query, argumentOptions));
    }

    private List<String> session() {
        List<SlotRoute> inputs = route.slots().stream()
                .filter(slot -> slot.slot().kind() == Slot.Kind.INPUT)
                .toList();
        SlotRoute read = route.slots().get(inputs.size() < route.slots().size() ? inputs.size() : 0);
        List<SlotRoute> written = route.policy().allowExternalWrites() ? inputs : List.of();
        boolean appendCreates = route.argumentsInUrl() && !written.isEmpty();
        String session = base.sessionPath("s1");

        List<String> commands = new ArrayList<>();
        if (!appendCreates) {
            commands.add(curl("PUT", session + query, argumentOptions));
        }
        for (SlotRoute input : written) {
            List<String> options = new ArrayList<>();
            if (read.slot().kind() == Slot.Kind.VALUE) {
                // A method that returns one value usually reads its inputs to the end first.
                options.addAll(List.of("-H", "Stream-Closed: true"));
            }
            String body =
                    input.bytes() ? "hello" : "[" + Samples.json(input.slot().element()) + "]";
            options.addAll(bodyOptions(input.contentType(), body));
            commands.add(curl("POST", slotPath(session, input) + (commands.isEmpty() ? query : ""), options));
        }
        commands.add(curl("GET", slotPath(session, read) + "?offset=-1&live=long-poll", List.of()));
        return commands;
    }

    private static String slotPath(String session, SlotRoute slot) {
        return session + "/streams/" + PathSegments.encode(slot.name());
    }

    private static List<String> bodyOptions(String contentType, String body) {
        return List.of("-H", "Content-Type: " + contentType, "-d", body);
    }

    private String curl(String httpMethod, String target, List<String> options) {
        List<String> words = new ArrayList<>(List.of("curl"));
        if (!httpMethod.equals("GET")) {
            words.addAll(List.of("-X", httpMethod));
        }
        words.add(origin + target);
        words.addAll(options);
        String command = words.stream().map(ExampleCommands::quote).collect(Collectors.joining(" "));
        return route.auth() ? command + " -H \"Authorization: Bearer $JWT\"" : command;
    }

    private static String quote(String word) {
        return SHELL_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}

package dev.weir.server.routes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.weir.schema.Binding;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.PlainText;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.schema.agent.CallerTypes;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.agent.Parameters;
import dev.weir.server.routes.ArgumentBinding.Location;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes an agent's id and a method's arguments out of the requests for one route. */
final class ArgumentParser {
    private static final JsonFactory JSON = new JsonFactory();
    private static final byte[] NO_MEMBERS = {'{', '}'};

    private final AgentSchema agent;
    private final int parameterCount;
    private final List<ArgumentBinding> idBindings;
    private final List<ArgumentBinding> argumentBindings;
    private final List<ArgumentBinding> bodyBindings;
    private final List<Integer> principalIndexes;
    private final List<Integer> claimsIndexes;
    private final Parameters bodyParameters;
    private final Set<Location> locations = EnumSet.noneOf(Location.class);

    /** The path's bindings come first among the arguments', so both lists follow the order of the path's values. */
    ArgumentParser(
            AgentSchema agent,
            MethodSchema method,
            List<ArgumentBinding> idBindings,
            List<ArgumentBinding> argumentBindings) {
        this.agent = agent;
        this.parameterCount = method.parameters().list().size();
        this.idBindings = idBindings;
        this.argumentBindings = argumentBindings;
        this.principalIndexes = indexesOf(method, CallerTypes::isPrincipal);
        this.claimsIndexes = indexesOf(method, CallerTypes::isClaims);
        this.bodyBindings = argumentBindings.stream()
                .filter(binding -> binding.location() == Location.BODY)
                .toList();
        this.bodyParameters = method.parameters()
                .only(bodyBindings.stream().map(ArgumentBinding::key).toList());
        argumentBindings.forEach(binding -> locations.add(binding.location()));
    }

    private static List<Integer> indexesOf(MethodSchema method, Predicate<Binding> wanted) {
        List<Parameters.Parameter> all = method.parameters().list();
        return IntStream.range(0, all.size())
                .filter(index -> wanted.test(all.get(index).binding()))
                .boxed()
                .toList();
    }

    List<ArgumentBinding> idBindings() {
        return idBindings;
    }

    List<ArgumentBinding> argumentBindings() {
        return argumentBindings;
    }

    boolean uses(Location location) {
        return locations.contains(location);
    }

    Object[] id(List<String> pathValues) {
        Object[] values = new Object[idBindings.size()];
        for (int i = 0; i < values.length; i++) {
            ArgumentBinding field = idBindings.get(i);
            values[field.index()] = parse(field, "path variable", List.of(pathValues.get(i)));
        }
        try {
            // The record's constructor may have rules of its own, and a client that breaks one has sent a bad request.
            agent.newId(values);
        } catch (InvalidValueException e) {
            throw RequestException.badValue("The path names no valid " + agent.name() + ": " + e.detail());
        }
        return values;
    }

    @Nullable
    Object[] arguments(List<String> pathValues, RequestValues request, @Nullable Identity caller) {
        @Nullable Object[] values = new Object[parameterCount];
        for (int index : principalIndexes) {
            values[index] =
                    requireNonNull(caller, "A route with auth has a caller").principal();
        }
        for (int index : claimsIndexes) {
            values[index] =
                    requireNonNull(caller, "A route with auth has a caller").claims();
        }
        for (int i = 0; i < argumentBindings.size(); i++) {
            ArgumentBinding argument = argumentBindings.get(i);
            values[argument.index()] = switch (argument.location()) {
                case PATH -> parse(argument, "path variable", List.of(pathValues.get(idBindings.size() + i)));
                case QUERY -> parse(argument, "query parameter", request.query(argument.key()));
                case HEADER -> parse(argument, "header", request.header(argument.key()));
                case BODY -> null;
            };
        }
        if (!bodyBindings.isEmpty()) {
            Object[] members = parseBody(request.body());
            for (int i = 0; i < members.length; i++) {
                values[bodyBindings.get(i).index()] = members[i];
            }
        }
        return values;
    }

    private static Object parse(ArgumentBinding argument, String place, List<String> texts) {
        try {
            return PlainText.parse(argument.binding(), texts);
        } catch (InvalidValueException e) {
            String subject = "The " + place + " '" + argument.key() + "'";
            throw texts.isEmpty()
                    ? RequestException.missingValue(subject + " is missing; add it.")
                    : RequestException.badValue(subject + " is not valid: " + e.detail());
        }
    }

    private Object[] parseBody(byte[] body) {
        try {
            return bodyParameters.decodeFinite(body.length == 0 ? NO_MEMBERS : body);
        } catch (InvalidValueException e) {
            String expected = "Send one JSON object with the members "
                    + bodyBindings.stream().map(ArgumentBinding::key).toList() + ".";
            if (body.length == 0) {
                throw RequestException.missingValue("The body is empty. " + expected);
            }
            throw isJson(body)
                    ? new RequestException(
                            400, "REQUEST_JSON_BODY_PARSING_FAILED", "The body is not valid at " + e.getMessage())
                    : new RequestException(400, "REQUEST_BODY_INVALID_JSON", "The body is not JSON. " + expected);
        }
    }

    /** Decoding stops at the first value of a wrong type, so it cannot tell whether the rest is well-formed. */
    private static boolean isJson(byte[] body) {
        try (JsonParser parser = JSON.createParser(
                UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString())) {
            boolean hasValue = parser.nextToken() != null;
            parser.skipChildren();
            return hasValue && parser.nextToken() == null;
        } catch (IOException e) {
            return false;
        }
    }
}

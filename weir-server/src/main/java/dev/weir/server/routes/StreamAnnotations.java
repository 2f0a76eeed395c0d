package dev.weir.server.routes;

import dev.weir.api.DurableStreamPolicy;
import dev.weir.api.DurableStreamSlot;
import dev.weir.api.Endpoint;
import dev.weir.schema.agent.DefinitionException;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.agent.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads and checks the {@link DurableStreamSlot} and {@link DurableStreamPolicy} annotations of one method. */
final class StreamAnnotations {
    private static final String SLOT = "@DurableStreamSlot";
    private static final String POLICY = "@DurableStreamPolicy";
    private static final Pattern MEDIA_TYPE = Pattern.compile("[a-z0-9][a-z0-9!#$&^_.+-]*/[a-z0-9][a-z0-9!#$&^_.+-]*");

    private final MethodSchema method;
    private final List<Endpoint> endpoints;
    private final Map<Endpoint, Map<Slot, DurableStreamSlot>> slots = new HashMap<>();
    private final Map<Endpoint, StreamPolicy> policies = new HashMap<>();

    StreamAnnotations(MethodSchema method, List<Endpoint> endpoints) {
        this.method = method;
        this.endpoints = endpoints;
        for (DurableStreamSlot annotation : method.javaMethod().getAnnotationsByType(DurableStreamSlot.class)) {
            Endpoint endpoint = select(SLOT, annotation.endpointMethod(), annotation.endpointPath());
            Slot slot = slotOf(annotation);
            if (slots.computeIfAbsent(endpoint, _ -> new HashMap<>()).put(slot, annotation) != null) {
                throw wrong("the slot " + name(slot) + " has two " + SLOT + " annotations; merge them");
            }
        }
        for (DurableStreamPolicy annotation : method.javaMethod().getAnnotationsByType(DurableStreamPolicy.class)) {
            Endpoint endpoint = select(POLICY, annotation.endpointMethod(), annotation.endpointPath());
            if (policies.put(endpoint, policyOf(annotation)) != null) {
                throw wrong(name(endpoint) + " has two " + POLICY + " annotations; merge them");
            }
        }
    }

    StreamPolicy policy(Endpoint endpoint) {
        return policies.getOrDefault(endpoint, StreamPolicy.DEFAULT);
    }

    List<SlotRoute> slots(Endpoint endpoint) {
        if (!method.hasStreams()) {
            return List.of();
        }
        Map<String, Slot> taken = new HashMap<>();
        List<SlotRoute> routes = new ArrayList<>();
        for (Slot slot : method.slots()) {
            DurableStreamSlot annotation =
                    slots.getOrDefault(endpoint, Map.of()).get(slot);
            String name = publicName(slot, annotation == null ? "" : annotation.name());
            Slot other = taken.put(name, slot);
            if (other != null) {
                throw wrong("the slots " + name(other) + " and " + name(slot) + " both have the public name '" + name
                        + "'; give one of them another with " + SLOT + "(name = ...)");
            }
            routes.add(
                    new SlotRoute(name, slot, contentType(slot, annotation == null ? "" : annotation.contentType())));
        }
        return List.copyOf(routes);
    }

    private Endpoint select(String annotation, String httpMethod, String path) {
        if (!method.hasStreams()) {
            throw wrong(annotation + " needs a method that takes or returns an AgentStream; remove it");
        }
        if (endpoints.isEmpty()) {
            throw wrong(annotation + " has no effect without an endpoint; add an @Endpoint or remove it");
        }
        String choices = endpoints.stream().map(StreamAnnotations::name).collect(Collectors.joining(", "));
        if (httpMethod.isEmpty() != path.isEmpty()) {
            throw wrong(
                    annotation + " sets only one of endpointMethod and endpointPath; set both, to one of: " + choices);
        }
        if (path.isEmpty()) {
            if (endpoints.size() > 1) {
                throw wrong(annotation + " does not say which endpoint it is for; set endpointMethod and endpointPath"
                        + " to one of: " + choices);
            }
            return endpoints.getFirst();
        }
        return endpoints.stream()
                .filter(endpoint ->
                        endpoint.method().equals(httpMethod) && endpoint.path().equals(path))
                .findFirst()
                .orElseThrow(() -> wrong(annotation + " selects " + httpMethod + " " + path
                        + ", which is not an endpoint of this method; use one of: " + choices));
    }

    private Slot slotOf(DurableStreamSlot annotation) {
        for (Slot slot : method.slots()) {
            if (slot.name().equals(annotation.slot()) && sourceOf(slot) == annotation.source()) {
                return slot;
            }
        }
        throw wrong(SLOT + " names the unknown slot " + annotation.source() + " '" + annotation.slot()
                + "'; use one of: "
                + method.slots().stream().map(StreamAnnotations::name).collect(Collectors.joining(", ")));
    }

    private String publicName(Slot slot, String name) {
        if (name.isEmpty() || name.equals(slot.name())) {
            return slot.name();
        }
        if (!PathSegments.isId(name) || PathSegments.isDots(name)) {
            throw wrong("the public name '" + name + "' of the slot " + name(slot)
                    + " cannot be used in URLs; use one that matches [A-Za-z0-9._-]{1,128} and is not '.' or '..'");
        }
        return name;
    }

    private String contentType(Slot slot, String declared) {
        boolean bytes = SlotRoute.carriesBytes(slot);
        if (declared.isEmpty()) {
            return bytes ? "application/octet-stream" : "application/json";
        }
        if (!bytes) {
            throw wrong("the slot " + name(slot) + " carries JSON, so it cannot have a contentType; remove it, or"
                    + " make the slot a ByteStream");
        }
        String type = declared.toLowerCase(Locale.ROOT);
        if (!MEDIA_TYPE.matcher(type).matches()) {
            throw wrong("the contentType '" + declared + "' of the slot " + name(slot)
                    + " is malformed; write type/subtype without wildcards or parameters, such as audio/wav");
        }
        if (type.endsWith("/json") || type.endsWith("+json")) {
            throw wrong("the byte slot " + name(slot) + " has the JSON contentType '" + declared + "', so clients"
                    + " would read it as items; use another type, or make it an AgentStream of values");
        }
        return type;
    }

    private StreamPolicy policyOf(DurableStreamPolicy policy) {
        if (policy.allowEffectsInForks() && !policy.allowForks()) {
            throw wrong(POLICY + " allows effects in forks, but no forks; remove one of the two settings");
        }
        return new StreamPolicy(
                policy.allowExternalWrites(),
                policy.allowStreamDelete(),
                policy.allowInvocationDelete(),
                policy.allowForks(),
                policy.allowEffectsInForks(),
                positive("maxConcurrentReadersPerStream", policy.maxConcurrentReadersPerStream()),
                positive("maxAppendRequestsPerSecondPerStream", policy.maxAppendRequestsPerSecondPerStream()),
                positive("maxBodyBytes", policy.maxBodyBytes()),
                policy.cacheSeconds() == 0 ? 0 : positive("cacheSeconds", policy.cacheSeconds()));
    }

    private int positive(String limit, int value) {
        if (value <= 0) {
            throw wrong(POLICY + " sets " + limit + " to " + value + "; use 1 or more, or leave it out");
        }
        return value;
    }

    private static DurableStreamSlot.Source sourceOf(Slot slot) {
        return slot.kind() == Slot.Kind.INPUT ? DurableStreamSlot.Source.INPUT : DurableStreamSlot.Source.OUTPUT;
    }

    private static String name(Slot slot) {
        return sourceOf(slot) + " '" + slot.name() + "'";
    }

    private static String name(Endpoint endpoint) {
        return endpoint.method() + " " + endpoint.path();
    }

    private DefinitionException wrong(String problemAndFix) {
        return new DefinitionException(method.javaMethod(), problemAndFix);
    }
}

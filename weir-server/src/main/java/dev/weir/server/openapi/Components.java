package dev.weir.server.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The parts of a document that are written once and referred to. */
final class Components {
    private static final String ROOT = "#/components";

    private final ObjectNode sections;
    private final Identifiers names = new Identifiers();

    /** A security requirement names its scheme without a reference, so a walk of the document would miss it. */
    private final Set<String> schemesInUse = new HashSet<>();

    Components(ObjectNode common) {
        this.sections = common;
    }

    static ObjectNode ref(String section, String name) {
        return Nodes.object().put("$ref", ROOT + "/" + section + "/" + name);
    }

    /** Returns a reference to one of the components that do not depend on the application. */
    static ObjectNode common(String section, String name) {
        return ref(section, "weir." + name);
    }

    /** Returns a free name for one of the application's components. */
    String claim(String wish) {
        return names.claim(wish);
    }

    /** Defines a component and returns a reference to it. */
    ObjectNode define(String section, String name, ObjectNode component) {
        sections.withObjectProperty(section).set(name, component);
        return ref(section, name);
    }

    ObjectNode defineCommon(String section, String name, ObjectNode component) {
        return define(section, "weir." + name, component);
    }

    ObjectNode securityRequirement(String scheme) {
        schemesInUse.add(scheme);
        ObjectNode requirement = Nodes.object();
        requirement.putArray("weir." + scheme);
        return requirement;
    }

    JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? sections.requiredAt(node.get("$ref").asText().substring(ROOT.length())) : node;
    }

    /** Returns the components that a document refers to, directly or not, sorted by name. */
    ObjectNode usedBy(JsonNode document) {
        Map<String, JsonNode> reached = new TreeMap<>();
        collect(document, reached);
        schemesInUse.forEach(scheme -> collect(common("securitySchemes", scheme), reached));
        ObjectNode used = Nodes.object();
        reached.forEach((ref, component) -> {
            int slash = ref.lastIndexOf('/');
            used.withObject(ref.substring(ROOT.length(), slash)).set(ref.substring(slash + 1), component);
        });
        return used;
    }

    private void collect(JsonNode node, Map<String, JsonNode> reached) {
        for (JsonNode reference : node.findParents("$ref")) {
            JsonNode component = resolve(reference);
            if (reached.put(reference.get("$ref").asText(), component) == null) {
                collect(component, reached);
            }
        }
    }
}

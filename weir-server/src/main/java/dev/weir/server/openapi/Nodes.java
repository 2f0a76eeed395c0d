package dev.weir.server.openapi;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Builds the small pieces of JSON Schema and OpenAPI that recur everywhere. */
final class Nodes {
    private Nodes() {}

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    static ObjectNode typed(String type) {
        return object().put("type", type);
    }

    static ArrayNode strings(List<String> texts) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        texts.forEach(array::add);
        return array;
    }

    static ObjectNode enumOf(List<String> names) {
        return names.isEmpty() ? nothing() : typed("string").set("enum", strings(names));
    }

    static ObjectNode arrayOf(ObjectNode items) {
        return typed("array").set("items", items);
    }

    /** Returns the schema that fits a value if any of the alternatives does. */
    static ObjectNode anyOf(List<ObjectNode> alternatives) {
        return alternatives.size() == 1 ? alternatives.getFirst() : combined("anyOf", alternatives);
    }

    static ObjectNode combined(String keyword, List<ObjectNode> schemas) {
        ObjectNode schema = object();
        schema.putArray(keyword).addAll(schemas);
        return schema;
    }

    /** Returns the schema of an object that has no members until {@link #member} adds them. */
    static ObjectNode closedObject() {
        return typed("object").put("additionalProperties", false);
    }

    /** Adds a member to the schema of an object, and returns that schema. */
    static ObjectNode member(ObjectNode owner, String name, ObjectNode schema, boolean required) {
        owner.withObjectProperty("properties").set(name, schema);
        if (required) {
            owner.withArrayProperty("required").add(name);
        }
        return owner;
    }

    static ObjectNode soleMember(String name, ObjectNode schema) {
        return member(closedObject(), name, schema, true);
    }

    /** Adds a media type to a request body or a response, and returns that. */
    static ObjectNode content(ObjectNode message, String mediaType, ObjectNode schema) {
        message.withObjectProperty("content").putObject(mediaType).set("schema", schema);
        return message;
    }

    private static ObjectNode nothing() {
        return object().set("not", object());
    }
}

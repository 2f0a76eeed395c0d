package dev.weir.server.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaId;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import com.networknt.schema.resource.AllowSchemaLoader;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.server.routes.Route;
import dev.weir.server.routes.RouteTable;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.swagger.v3.parser.core.models.ParseOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A written document, read back as its users would read it. */
record Document(String yaml, ObjectNode tree) {
    static final ObjectMapper JSON = new ObjectMapper();
    private static final YAMLMapper YAML = new YAMLMapper();

    /** Loads only the meta-schemas in the validator's own jar. */
    private static final JsonSchemaFactory SCHEMAS = JsonSchemaFactory.getInstance(
            SpecVersion.VersionFlag.V202012,
            factory -> factory.schemaLoaders(loaders ->
                    loaders.add(new AllowSchemaLoader(iri -> iri.toString().startsWith("classpath:")))));

    private static final SchemaValidatorsConfig CONFIG =
            SchemaValidatorsConfig.builder().formatAssertionsEnabled(true).build();

    static List<Route> routes(Class<?>... agents) {
        return RouteTable.of(Stream.of(agents).map(AgentSchema::of).toList()).routes();
    }

    static Document of(Class<?>... agents) {
        return parse(new String(OpenApi.yaml("test", routes(agents)), UTF_8));
    }

    static Document parse(String yaml) {
        try {
            return new Document(yaml, (ObjectNode) YAML.readTree(yaml));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns what an OpenAPI validator, and the meta-schema of JSON Schema, find wrong. Nothing is fetched. */
    List<String> faults() {
        ParseOptions options = new ParseOptions();
        options.setResolve(false);
        options.setValidateInternalRefs(true);
        List<String> faults = new ArrayList<>(
                new OpenAPIV3Parser().readContents(yaml, null, options).getMessages());
        var metaSchema = SCHEMAS.getSchema(SchemaLocation.of(SchemaId.V202012));
        List<JsonNode> schemas = new ArrayList<>(tree.findValues("schema"));
        tree.at("/components/schemas").forEach(schemas::add);
        schemas.stream()
                .distinct()
                .forEach(schema -> metaSchema.validate(schema).forEach(fault -> faults.add(fault.getMessage())));
        tree.findParents("$ref").stream()
                .filter(reference -> resolve(reference).isMissingNode())
                .forEach(reference -> faults.add("dangling " + reference));
        faults.addAll(pathVariableFaults());
        return faults;
    }

    /** The OpenAPI validator does not compare these documents' paths with their parameters. */
    private List<String> pathVariableFaults() {
        List<String> faults = new ArrayList<>();
        for (String path : paths()) {
            List<String> expected = Stream.of(path.split("/"))
                    .filter(segment -> segment.startsWith("{"))
                    .map(variable -> "path " + variable.substring(1, variable.length() - 1) + "!")
                    .toList();
            for (String method : methods(path)) {
                List<String> declared = parameters(method, path).stream()
                        .filter(one -> one.startsWith("path "))
                        .toList();
                if (!declared.equals(expected)) {
                    faults.add(method + " " + path + " declares " + declared);
                }
            }
        }
        return faults;
    }

    /** Returns why a JSON Schema validator refuses the value, or nothing. */
    List<String> violations(JsonNode schema, String json) throws IOException {
        assertThat(schema.isObject()).as("the schema exists").isTrue();
        ObjectNode root = schema.deepCopy();
        root.set("components", tree.get("components"));
        return SCHEMAS.getSchema(root, CONFIG).validate(JSON.readTree(json)).stream()
                .map(ValidationMessage::getMessage)
                .toList();
    }

    JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? tree.at(node.get("$ref").asText().substring(1)) : node;
    }

    List<String> paths() {
        return keys(tree.get("paths"));
    }

    List<String> methods(String path) {
        return keys(tree.get("paths").required(path)).stream()
                .filter(key -> !key.equals("parameters"))
                .toList();
    }

    JsonNode operation(String method, String path) {
        return tree.get("paths").required(path).required(method);
    }

    JsonNode response(String method, String path, int status) {
        return resolve(operation(method, path).get("responses").required(Integer.toString(status)));
    }

    JsonNode body(String method, String path) {
        return resolve(operation(method, path).required("requestBody"));
    }

    /** Returns an operation's parameters as "place name", with a "!" after those that are required. */
    List<String> parameters(String method, String path) {
        return Stream.of(tree.get("paths").required(path), operation(method, path))
                .flatMap(owner -> owner.path("parameters").valueStream())
                .map(this::resolve)
                .map(one -> one.get("in").asText() + " " + one.get("name").asText()
                        + (one.path("required").asBoolean() ? "!" : ""))
                .toList();
    }

    static JsonNode jsonSchema(JsonNode message) {
        return message.requiredAt("/content/application~1json/schema");
    }

    static List<String> keys(JsonNode object) {
        return object.properties().stream().map(Map.Entry::getKey).toList();
    }
}

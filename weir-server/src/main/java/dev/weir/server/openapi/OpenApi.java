package dev.weir.server.openapi;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.weir.server.routes.Route;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Writes the OpenAPI document of an application. */
public final class OpenApi {
    /** Every string is quoted and no number has an exponent, so that all versions of YAML read the same values. */
    private static final YAMLMapper YAML = YAMLMapper.builder()
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .build();

    private OpenApi() {}

    /** Returns an OpenAPI 3.1 document in UTF-8. The same arguments always give the same bytes. */
    public static byte[] yaml(String applicationName, List<Route> routes) {
        try (InputStream common = OpenApi.class.getResourceAsStream("components.yaml")) {
            Components components = new Components((ObjectNode) YAML.readTree(common));
            return YAML.writeValueAsBytes(document(applicationName, routes, components));
        } catch (IOException e) {
            throw new UncheckedIOException("Writing the OpenAPI document failed", e);
        }
    }

    private static ObjectNode document(String applicationName, List<Route> routes, Components components) {
        ObjectNode document = Nodes.object().put("openapi", "3.1.0");
        document.putObject("info").put("title", applicationName).put("version", "1");
        ArrayNode tags = document.putArray("tags");
        routes.stream()
                .map(route -> route.agent().name())
                .distinct()
                .forEach(agent -> tags.addObject().put("name", agent));

        TypeSchemas types = new TypeSchemas(components);
        PathItems paths = new PathItems(document.putObject("paths"), types);
        for (Route route : routes) {
            if (route.streaming()) {
                new StreamEndpoint(route, paths, types, components).describe();
            } else {
                new CallEndpoint(route, types, components).describe(paths);
            }
        }
        document.set("components", components.usedBy(document));
        return document;
    }
}

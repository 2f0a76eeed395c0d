package dev.weir.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.weir.engine.agent.AgentId;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.session.Call;
import dev.weir.protocol.streams.Ending;
import dev.weir.schema.Binding;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.SchemaGraph;
import dev.weir.schema.SchemaType;
import dev.weir.schema.agent.ConfigSchema;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.tagged.GraphJson;
import dev.weir.schema.tagged.Tagged;
import dev.weir.schema.tagged.TaggedException;
import dev.weir.server.routes.RequestException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The bodies of the REST API's answers. Clients refuse members that they do not know, so none may be added. */
final class Answers {
    private static final JsonFactory JSON = new JsonFactory();

    /** What a method without a result is said to return. */
    private static final SchemaGraph UNIT = new SchemaGraph(List.of(), new SchemaType.TupleType(List.of()));

    private static final byte[] UNIT_VALUE = "{\"kind\":\"tuple\",\"value\":{\"elements\":[]}}".getBytes(UTF_8);

    private Answers() {}

    private interface Content {
        void write(JsonGenerator json) throws IOException;
    }

    /** Clients know an agent by a component and a name in it. An application in one environment is that component. */
    static String componentId(AgentType type) {
        return UUID.nameUUIDFromBytes(type.qualify("").getBytes(UTF_8)).toString();
    }

    static byte[] created(AgentId agent) {
        return object(json -> agent(json, agent));
    }

    static byte[] accepted(Call call) {
        return object(json -> call(json, call));
    }

    static byte[] completed(Call call, byte @Nullable [] plain) {
        Binding result = call.method().result();
        SchemaGraph graph = result == null || plain == null ? UNIT : result.graph();
        byte[] value = result == null || plain == null ? UNIT_VALUE : tagged(graph, plain);
        return object(json -> {
            call(json, call);
            json.writeObjectFieldStart("result");
            raw(json, "graph", GraphJson.write(graph));
            raw(json, "value", value);
            json.writeEndObject();
        });
    }

    private static byte[] tagged(SchemaGraph graph, byte[] plain) {
        try {
            return Tagged.fromPlain(graph, plain, 0, plain.length, null);
        } catch (TaggedException | InvalidValueException e) {
            throw new RequestException(
                    500, "INTERNAL_UNKNOWN", "The method ran, but its result cannot be sent: " + e.getMessage());
        }
    }

    static byte[] failed(Ending ending, boolean toAdmin) {
        String cause = ending.isFailure() ? ending.describe(toAdmin) : "a stream that it read was cancelled";
        return object(json -> {
            json.writeStringField("code", "INTERNAL_AGENT_EXECUTION_FAILED");
            json.writeStringField("error", toAdmin || !ending.isFailure() ? "The method failed: " + cause : cause);
            json.writeObjectFieldStart("workerError");
            json.writeStringField("cause", cause);
            json.writeStringField("stderr", "");
            json.writeEndObject();
        });
    }

    static byte[] cancelled(boolean cancelled) {
        return object(json -> json.writeBooleanField("canceled", cancelled));
    }

    static byte[] types(List<AgentType> types) {
        return object(json -> {
            json.writeArrayFieldStart("agentTypes");
            for (AgentType type : types) {
                type(json, type);
            }
            json.writeEndArray();
        });
    }

    private static void type(JsonGenerator json, AgentType type) throws IOException {
        String[] place = type.qualifiedName().split("/", -1);
        json.writeStartObject();
        json.writeStringField("application", place[0]);
        json.writeStringField("environment", place[1]);
        json.writeStringField("name", type.schema().name());
        json.writeBooleanField("ephemeral", type.isEphemeral());
        raw(json, "constructor", GraphJson.write(type.schema().id().graph()));
        json.writeArrayFieldStart("config");
        for (ConfigSchema.Entry entry :
                type.schema().config().map(ConfigSchema::entries).orElse(List.of())) {
            if (!entry.isSecret()) {
                configEntry(json, entry);
            }
        }
        json.writeEndArray();
        json.writeArrayFieldStart("methods");
        for (MethodSchema method : type.schema().methods()) {
            method(json, method);
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void configEntry(JsonGenerator json, ConfigSchema.Entry entry) throws IOException {
        json.writeStartObject();
        json.writeFieldName("path");
        json.writeArray(entry.path().toArray(String[]::new), 0, entry.path().size());
        raw(json, "graph", GraphJson.write(entry.binding().graph()));
        json.writeEndObject();
    }

    private static void method(JsonGenerator json, MethodSchema method) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", method.name());
        raw(json, "parameters", GraphJson.write(method.parameters().graph()));
        if (method.result() != null) {
            raw(json, "result", GraphJson.write(method.result().graph()));
        }
        json.writeBooleanField("streaming", method.hasStreams());
        json.writeEndObject();
    }

    private static void call(JsonGenerator json, Call call) throws IOException {
        agent(json, call.agent());
        json.writeStringField("idempotencyKey", requireNonNull(call.key()).text());
    }

    private static void agent(JsonGenerator json, AgentId agent) throws IOException {
        json.writeObjectFieldStart("agentId");
        json.writeStringField("componentId", componentId(agent.type()));
        json.writeStringField("agentId", agent.localName());
        json.writeEndObject();
        json.writeNumberField("componentRevision", agent.type().revision());
    }

    private static void raw(JsonGenerator json, String name, byte[] value) throws IOException {
        json.writeFieldName(name);
        json.writeRawValue(new String(value, UTF_8));
    }

    private static byte[] object(Content content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
        try (JsonGenerator json = JSON.createGenerator(bytes)) {
            json.writeStartObject();
            content.write(json);
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}

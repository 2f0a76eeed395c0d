package dev.weir.server.routes;

import static dev.weir.api.DurableStreamSlot.Source.INPUT;
import static dev.weir.api.DurableStreamSlot.Source.OUTPUT;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.ByteStream;
import dev.weir.api.DurableStreamPolicy;
import dev.weir.api.DurableStreamSlot;
import dev.weir.api.Endpoint;
import dev.weir.api.Header;
import dev.weir.api.UByte;
import java.util.List;

/** Agents whose method {@code run} has a wrong slot, policy or stream. */
final class WrongStreams {
    private WrongStreams() {}

    @Refused({"unknown slot INPUT 'inn'", "INPUT 'in', OUTPUT '$result'"})
    @AgentDefinition(mount = "/x")
    public interface UnknownSlot {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamSlot(source = INPUT, slot = "inn")
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused("unknown slot OUTPUT 'in'")
    @AgentDefinition(mount = "/x")
    public interface SlotOnTheWrongSide {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamSlot(source = OUTPUT, slot = "in")
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused({"two @DurableStreamSlot", "merge"})
    @AgentDefinition(mount = "/x")
    public interface SlotTwice {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamSlot(source = INPUT, slot = "in", name = "a")
        @DurableStreamSlot(source = INPUT, slot = "in", name = "b")
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused("both have the public name 'in'")
    @AgentDefinition(mount = "/x")
    public interface SameName {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamSlot(source = OUTPUT, slot = "$result", name = "in")
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused({"INPUT 'in' and OUTPUT 'in'", "name = ..."})
    @AgentDefinition(mount = "/x")
    public interface InputAndFieldOfOneName {
        record Out(AgentStream<String> in) {}

        @Endpoint(method = "POST", path = "/a")
        Out run(AgentStream<String> in);
    }

    @Refused({"'a/b'", "[A-Za-z0-9._-]{1,128}"})
    @AgentDefinition(mount = "/x")
    public interface NameWithSlash {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamSlot(source = INPUT, slot = "in", name = "a/b")
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused("public name '..'")
    @AgentDefinition(mount = "/x")
    public interface NameOfDots {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamSlot(source = INPUT, slot = "in", name = "..")
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused("carries JSON")
    @AgentDefinition(mount = "/x")
    public interface TypeOnJson {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamSlot(source = INPUT, slot = "in", contentType = "text/plain")
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused("carries JSON")
    @AgentDefinition(mount = "/x")
    public interface TypeOnOneByte {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamSlot(source = OUTPUT, slot = "$result", contentType = "audio/wav")
        UByte run(AgentStream<String> in);
    }

    @Refused({"malformed", "type/subtype"})
    @AgentDefinition(mount = "/x")
    public interface TypeWithLineBreak {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamSlot(source = INPUT, slot = "in", contentType = "audio/wav\r\nX: y")
        void run(ByteStream in);
    }

    @Refused("malformed")
    @AgentDefinition(mount = "/x")
    public interface WildcardType {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamSlot(source = INPUT, slot = "in", contentType = "audio/*")
        void run(ByteStream in);
    }

    @Refused("JSON contentType")
    @AgentDefinition(mount = "/x")
    public interface JsonTypeOnBytes {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamSlot(source = INPUT, slot = "in", contentType = "Application/JSON")
        void run(ByteStream in);
    }

    @Refused("JSON contentType")
    @AgentDefinition(mount = "/x")
    public interface JsonSuffixOnBytes {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamSlot(source = INPUT, slot = "in", contentType = "application/ld+json")
        void run(ByteStream in);
    }

    @Refused({"@DurableStreamSlot needs", "remove it"})
    @AgentDefinition(mount = "/x")
    public interface SlotWithoutStreams {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamSlot(source = OUTPUT, slot = "$result")
        int run();
    }

    @Refused("@DurableStreamPolicy needs")
    @AgentDefinition(mount = "/x")
    public interface PolicyWithoutStreams {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamPolicy
        int run();
    }

    @Refused("add an @Endpoint")
    @AgentDefinition(mount = "/x")
    public interface SlotWithoutEndpoint {
        @DurableStreamSlot(source = INPUT, slot = "in")
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused("add an @Endpoint")
    @AgentDefinition(mount = "/x")
    public interface PolicyWithoutEndpoint {
        @DurableStreamPolicy
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused({"which endpoint", "POST /a, POST /b"})
    @AgentDefinition(mount = "/x")
    public interface NoSelector {
        @Endpoint(method = "POST", path = "/a")
        @Endpoint(method = "POST", path = "/b")
        @DurableStreamSlot(source = INPUT, slot = "in")
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused("set both")
    @AgentDefinition(mount = "/x")
    public interface HalfASelector {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamPolicy(endpointPath = "/a")
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused({"selects PUT /a", "one of: POST /a"})
    @AgentDefinition(mount = "/x")
    public interface UnmatchedSelector {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamPolicy(endpointMethod = "PUT", endpointPath = "/a")
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused("two @DurableStreamPolicy")
    @AgentDefinition(mount = "/x")
    public interface PolicyTwice {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamPolicy
        @DurableStreamPolicy(maxBodyBytes = 9)
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused("maxConcurrentReadersPerStream to 0")
    @AgentDefinition(mount = "/x")
    public interface NoReaders {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamPolicy(maxConcurrentReadersPerStream = 0)
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused("maxAppendRequestsPerSecondPerStream to -1")
    @AgentDefinition(mount = "/x")
    public interface NoAppends {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamPolicy(maxAppendRequestsPerSecondPerStream = -1)
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused("maxBodyBytes to 0")
    @AgentDefinition(mount = "/x")
    public interface NoBody {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamPolicy(maxBodyBytes = 0)
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused("nested stream")
    @AgentDefinition(mount = "/x")
    public interface NestedInput {
        @Endpoint(method = "POST", path = "/a")
        void run(List<AgentStream<String>> in);
    }

    @Refused("nested stream")
    @AgentDefinition(mount = "/x")
    public interface NestedResult {
        record Counted(int count, AgentStream<String> items) {}

        @Endpoint(method = "POST", path = "/a")
        Counted run();
    }

    @Refused({"'in' is a stream", "path binding"})
    @AgentDefinition(mount = "/x")
    public interface StreamInPath {
        @Endpoint(method = "POST", path = "/{in}")
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused({"'in' is a stream", "query binding"})
    @AgentDefinition(mount = "/x")
    public interface StreamInQuery {
        @Endpoint(method = "POST", path = "/a?in={in}")
        AgentStream<String> run(AgentStream<String> in);
    }

    @Refused({"'in' is a stream", "header binding"})
    @AgentDefinition(mount = "/x")
    public interface StreamInHeader {
        @Endpoint(method = "POST", path = "/a")
        void run(@Header("X-In") AgentStream<String> in);
    }

    @Refused("'offset' belongs to stream reads")
    @AgentDefinition(mount = "/x")
    public interface OffsetInQuery {
        @Endpoint(method = "POST", path = "/a?offset={n}")
        AgentStream<String> run(int n);
    }

    @Refused("'token' belongs to stream reads")
    @AgentDefinition(mount = "/x")
    public interface TokenInQuery {
        @Endpoint(method = "POST", path = "/a?token={n}")
        AgentStream<String> run(int n);
    }
}

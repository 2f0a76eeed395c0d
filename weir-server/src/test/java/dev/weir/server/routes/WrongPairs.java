package dev.weir.server.routes;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Endpoint;

/** Agents whose methods {@code run} and {@code other} want the same URLs. */
final class WrongPairs {
    private WrongPairs() {}

    @Refused({"POST /x/{m}", "POST /x/{n}"})
    @AgentDefinition(mount = "/x")
    public interface SameShape {
        @Endpoint(method = "POST", path = "/{n}")
        void run(int n);

        @Endpoint(method = "POST", path = "/{m}")
        void other(int m);
    }

    @Refused({"GET /x/a", "the stream URL /x/a"})
    @AgentDefinition(mount = "/x")
    public interface CallOnABase {
        @Endpoint(method = "GET", path = "/a")
        void run();

        @Endpoint(method = "POST", path = "/a")
        AgentStream<String> other();
    }

    @Refused("the stream URL /x/a clashes")
    @AgentDefinition(mount = "/x")
    public interface TwoFamiliesOnOneBase {
        @Endpoint(method = "PUT", path = "/a")
        AgentStream<String> run(AgentStream<String> in);

        @Endpoint(method = "POST", path = "/a")
        AgentStream<String> other();
    }

    @Refused("/x/a/invocations/{session}")
    @AgentDefinition(mount = "/x")
    public interface CallOnASession {
        @Endpoint(method = "GET", path = "/a/invocations/{n}")
        void run(int n);

        @Endpoint(method = "POST", path = "/a")
        AgentStream<String> other();
    }

    @Refused({"GET /x/a/invocations/latest", "/x/a/invocations/{session}"})
    @AgentDefinition(mount = "/x")
    public interface CallTakesASessionId {
        @Endpoint(method = "GET", path = "/a/invocations/latest")
        void run();

        @Endpoint(method = "POST", path = "/a")
        AgentStream<String> other();
    }

    @Refused("/x/a/forks/{fork}/invocations/{session}")
    @AgentDefinition(mount = "/x")
    public interface CallTakesAForkId {
        @Endpoint(method = "GET", path = "/a/forks/main/{n}/{m}")
        void run(int n, int m);

        @Endpoint(method = "POST", path = "/a")
        AgentStream<String> other();
    }

    @Refused("/x/a/forks/{n}/invocations/{session}")
    @AgentDefinition(mount = "/x")
    public interface FamilyInsideAFamily {
        @Endpoint(method = "POST", path = "/a/forks/{n}")
        AgentStream<String> run(int n);

        @Endpoint(method = "POST", path = "/a")
        AgentStream<String> other();
    }
}

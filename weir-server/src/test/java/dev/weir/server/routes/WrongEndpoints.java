package dev.weir.server.routes;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Claims;
import dev.weir.api.DurableStreamPolicy;
import dev.weir.api.Endpoint;
import dev.weir.api.Header;
import dev.weir.api.Principal;
import dev.weir.api.Result;
import dev.weir.api.Unit;
import java.util.List;
import java.util.Optional;

/** Agents whose method {@code run} has a wrong endpoint. */
final class WrongEndpoints {
    private WrongEndpoints() {}

    @Refused({"unknown", "[GET, POST, PUT, PATCH, DELETE]"})
    @AgentDefinition(mount = "/x")
    public interface UnknownMethod {
        @Endpoint(method = "post", path = "/a")
        void run();
    }

    @Refused("does not start with a slash")
    @AgentDefinition(mount = "/x")
    public interface NoLeadingSlash {
        @Endpoint(method = "GET", path = "a")
        void run();
    }

    @Refused("empty segment")
    @AgentDefinition(mount = "/x")
    public interface TrailingSlash {
        @Endpoint(method = "GET", path = "/a/")
        void run();
    }

    @Refused("segment '..'")
    @AgentDefinition(mount = "/x")
    public interface DotSegment {
        @Endpoint(method = "GET", path = "/../a")
        void run();
    }

    @Refused({"segment '{n}.json'", "whole {variable}"})
    @AgentDefinition(mount = "/x")
    public interface PartOfASegment {
        @Endpoint(method = "GET", path = "/{n}.json")
        void run(int n);
    }

    @Refused("segment 'a%20b'")
    @AgentDefinition(mount = "/x")
    public interface EscapeInLiteral {
        @Endpoint(method = "GET", path = "/a%20b")
        void run();
    }

    @Refused({"'n=1' is malformed", "name={parameter}"})
    @AgentDefinition(mount = "/x")
    public interface ConstantInQuery {
        @Endpoint(method = "GET", path = "/a?n=1")
        void run(int n);
    }

    @Refused("'' is malformed")
    @AgentDefinition(mount = "/x")
    public interface EmptyQuery {
        @Endpoint(method = "GET", path = "/a?")
        void run();
    }

    @Refused({"{m} names no parameter", "[n]"})
    @AgentDefinition(mount = "/x")
    public interface UnknownVariable {
        @Endpoint(method = "GET", path = "/{m}")
        void run(int n);
    }

    @Refused("'n' is bound twice")
    @AgentDefinition(mount = "/x")
    public interface TwiceInPath {
        @Endpoint(method = "GET", path = "/{n}/{n}")
        void run(int n);
    }

    @Refused("'n' is bound twice")
    @AgentDefinition(mount = "/x")
    public interface QueryAndHeader {
        @Endpoint(method = "GET", path = "/a?n={n}")
        void run(@Header("X-N") int n);
    }

    @Refused("query name 'k' is used twice")
    @AgentDefinition(mount = "/x")
    public interface QueryNameTwice {
        @Endpoint(method = "GET", path = "/a?k={n}&k={m}")
        void run(int n, int m);
    }

    @Refused("header name 'x-n' is used twice")
    @AgentDefinition(mount = "/x")
    public interface HeaderNameTwice {
        @Endpoint(method = "POST", path = "/a")
        void run(@Header("X-N") int n, @Header("x-n") int m);
    }

    @Refused("not a header name")
    @AgentDefinition(mount = "/x")
    public interface BadHeaderName {
        @Endpoint(method = "POST", path = "/a")
        void run(@Header("X N") int n);
    }

    @Refused("cannot be a path variable")
    @AgentDefinition(mount = "/x")
    public interface ListInPath {
        @Endpoint(method = "GET", path = "/{n}")
        void run(List<String> n);
    }

    @Refused({"'point' is not a scalar", "from the body"})
    @AgentDefinition(mount = "/x")
    public interface RecordInQuery {
        record Point(int x) {}

        @Endpoint(method = "POST", path = "/a?p={point}")
        void run(Point point);
    }

    @Refused("a GET has none")
    @AgentDefinition(mount = "/x")
    public interface BodyOnGet {
        @Endpoint(method = "GET", path = "/a")
        void run(int n);
    }

    @Refused("needs the agent to have a mount")
    @AgentDefinition
    public interface NoMount {
        @Endpoint(method = "POST", path = "/a")
        void run();
    }

    @Refused("{n} is in the mount too")
    @AgentDefinition(mount = "/x/{n}")
    public interface VariableOfTheMount {
        record Id(int n) {}

        @Endpoint(method = "GET", path = "/{n}")
        void run(int n);
    }

    @Refused("/v1/stream/a is reserved")
    @AgentDefinition(mount = "/v1")
    public interface PlainStreams {
        @Endpoint(method = "GET", path = "/stream/a")
        void run();
    }

    @Refused("/openapi.yaml is reserved")
    @AgentDefinition(mount = "/")
    public interface OpenApi {
        @Endpoint(method = "GET", path = "/openapi.yaml")
        void run();
    }

    @Refused("set auth = true")
    @AgentDefinition(mount = "/x")
    public interface PrincipalWithoutAuth {
        @Endpoint(method = "POST", path = "/a")
        void run(Principal caller);
    }

    @Refused("'caller' is the caller")
    @AgentDefinition(mount = "/x")
    public interface PrincipalInQuery {
        @Endpoint(method = "POST", path = "/a?c={caller}", auth = true)
        void run(Principal caller);
    }

    @Refused("'caller' holds a Principal")
    @AgentDefinition(mount = "/x")
    public interface OptionalPrincipal {
        @Endpoint(method = "POST", path = "/a", auth = true)
        void run(Optional<Principal> caller);
    }

    @Refused("'callers' holds a Principal")
    @AgentDefinition(mount = "/x")
    public interface StreamOfPrincipals {
        @Endpoint(method = "POST", path = "/a", auth = true)
        void run(AgentStream<Principal> callers);
    }

    @Refused("origin 'https://a.example/'")
    @AgentDefinition(mount = "/x")
    public interface OriginWithPath {
        @Endpoint(method = "POST", path = "/a", cors = "https://a.example/")
        void run();
    }

    @Refused("origin 'https://a.example:443'")
    @AgentDefinition(mount = "/x")
    public interface OriginWithDefaultPort {
        @Endpoint(method = "POST", path = "/a", cors = "https://a.example:443")
        void run();
    }

    @Refused("is not CLAIM=VALUE")
    @AgentDefinition(mount = "/x")
    public interface RequirementWithoutValue {
        @Endpoint(method = "POST", path = "/a", requires = "roles=admin or ")
        void run();
    }

    @Refused("needs a known caller")
    @AgentDefinition(mount = "/x")
    public interface ClaimsWithoutAuth {
        @Endpoint(method = "POST", path = "/a")
        void run(Claims claims);
    }

    @Refused("a client could make up")
    @AgentDefinition(mount = "/x", auth = true)
    public interface ClaimsInTheBody {
        @Endpoint(method = "POST", path = "/a")
        void run(List<Claims> claims);
    }

    @Refused("409 SOLD_OUT")
    @AgentDefinition(mount = "/x")
    public interface RefusalWithoutStatus {
        @Endpoint(method = "POST", path = "/a", refuses = "GONE")
        void run();
    }

    @Refused("returns a Result")
    @AgentDefinition(mount = "/x")
    public interface ErrStatusWithoutResult {
        @Endpoint(method = "POST", path = "/a", errStatus = 422)
        int run();
    }

    @Refused("400 to 599")
    @AgentDefinition(mount = "/x")
    public interface ErrStatusOfSuccess {
        @Endpoint(method = "POST", path = "/a", errStatus = 200)
        Result<Unit, String> run();
    }

    @Refused("callers without a token")
    @AgentDefinition(mount = "/x", auth = true)
    public interface CachedWithAuth {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamPolicy(cacheSeconds = 60)
        AgentStream<String> run();
    }

    @Refused("but no forks")
    @AgentDefinition(mount = "/x")
    public interface EffectsWithoutForks {
        @Endpoint(method = "POST", path = "/a")
        @DurableStreamPolicy(allowForks = false, allowEffectsInForks = true)
        AgentStream<String> run();
    }
}

package dev.weir.server.routes;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Endpoint;
import java.util.List;

/** Agents with a wrong mount. */
final class WrongMounts {
    private WrongMounts() {}

    @Refused("mount x does not start with a slash")
    @AgentDefinition(mount = "x")
    public interface MountWithoutSlash {
        @Endpoint(method = "POST", path = "/a")
        void run();
    }

    @Refused("segment 'x?n={n}'")
    @AgentDefinition(mount = "/x?n={n}")
    public interface QueryInMount {
        record Id(int n) {}

        @Endpoint(method = "POST", path = "/a")
        void run();
    }

    @Refused("variables [], but the Id has the fields [n]")
    @AgentDefinition(mount = "/x")
    public interface FieldNotInMount {
        record Id(int n) {}

        @Endpoint(method = "POST", path = "/a")
        void run();
    }

    @Refused("variables [m], but the Id has the fields [n]")
    @AgentDefinition(mount = "/x/{m}")
    public interface VariableNotInId {
        record Id(int n) {}

        @Endpoint(method = "POST", path = "/a")
        void run();
    }

    @Refused("variables [n, n]")
    @AgentDefinition(mount = "/{n}/{n}")
    public interface FieldTwiceInMount {
        record Id(int n) {}

        @Endpoint(method = "POST", path = "/a")
        void run();
    }

    @Refused("cannot hold the Id field 'n'")
    @AgentDefinition(mount = "/x/{n}")
    public interface ListInMount {
        record Id(List<String> n) {}

        @Endpoint(method = "POST", path = "/a")
        void run();
    }

    @Refused("origin 'https://*.example'")
    @AgentDefinition(mount = "/x", cors = "https://*.example")
    public interface WildcardInOrigin {
        @Endpoint(method = "POST", path = "/a")
        void run();
    }

    @Refused({"owner \"usr\"", "[user]"})
    @AgentDefinition(mount = "/x/{user}", owner = "usr")
    public interface OwnerNotInId {
        record Id(String user) {}
    }

    @Refused("FIELD=CLAIM")
    @AgentDefinition(mount = "/x/{user}", owner = "user=")
    public interface OwnerWithoutClaim {
        record Id(String user) {}
    }

    @Refused("cannot be compared with a claim")
    @AgentDefinition(mount = "/x/{user}", owner = "user")
    public interface OwnerOfManySpellings {
        record Id(double user) {}
    }

    @Refused("is not CLAIM=VALUE")
    @AgentDefinition(mount = "/x", requires = "admin")
    public interface RequirementWithoutClaim {}
}

package dev.weir.server.routes;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The route that a request is for. Its paths are in canonical percent-encoding, so they are safe in a header.
 *
 * @param pathValues the decoded values of the mount's variables, then the endpoint's, in the order of the path
 * @param basePath the path of the endpoint itself, without fork, session or slot
 */
public record Match(
        Route route,
        Resource resource,
        List<String> pathValues,
        String basePath,
        @Nullable String fork,
        @Nullable String session,
        @Nullable SlotRoute slot)
        implements Resolution {

    /** An endpoint without streams, or a member of the URL family of one with streams. */
    public enum Resource {
        CALL,
        BASE,
        SESSION,
        SLOT,
        /** Where the owner of a session gets tokens for it. Only routes with auth have it. */
        TOKENS
    }

    /** Returns the path of the session of a {@code SESSION}, {@code SLOT} or {@code TOKENS} match. */
    public String sessionPath() {
        return sessionPath(requireNonNull(session, "This URL names no session"));
    }

    /** Returns the path of a session with the same base and fork, such as the one a {@code BASE} request made. */
    public String sessionPath(String sessionId) {
        // A path that starts with two slashes would name a host.
        String base = basePath.equals("/") ? "" : basePath;
        return base + (fork == null ? "" : "/forks/" + fork) + "/invocations/" + PathSegments.encode(sessionId);
    }

    /** Returns the path of the slot of a {@code SLOT} match. */
    public String slotPath() {
        String name = requireNonNull(slot, "This URL names no slot").name();
        return sessionPath() + "/streams/" + PathSegments.encode(name);
    }
}

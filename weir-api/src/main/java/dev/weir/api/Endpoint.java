package dev.weir.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Serves an agent method over HTTP, below the agent's mount.
 *
 * <p>Parameters come from the path, the query or a {@link Header}; all others are members of one JSON object in the
 * body, except for a {@link Principal} and {@link Claims}, which are the caller's. A method that takes or returns a stream is served as a
 * family of Durable Streams URLs below the path.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(Endpoint.List.class)
public @interface Endpoint {
    /** One of {@code GET}, {@code POST}, {@code PUT}, {@code PATCH} and {@code DELETE}. */
    String method();

    /** The path and query, with parameter names in braces, such as {@code /items/{item}?limit={limit}}. */
    String path();

    /** Whether this endpoint needs a bearer token even if its mount does not. It cannot opt out of the mount's. */
    boolean auth() default false;

    /** The origins whose pages may use this endpoint, besides those of {@link AgentDefinition#cors}. */
    String[] cors() default {};

    /** The claims that a caller needs besides those of {@link AgentDefinition#requires}, written the same way. */
    String[] requires() default {};

    /** For OpenAPI, the status and code of each {@link RefusedException} that it throws, as in {@code "409 SOLD_OUT"}. */
    String[] refuses() default {};

    /** The status that a call answers a {@link Result.Err} with, from 400 to 599. */
    int errStatus() default 500;

    /** Holds the endpoints of a method that has several. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface List {
        Endpoint[] value();
    }
}

package dev.weir.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Switches off operations on an endpoint's streams, or sets limits below the node's own. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(DurableStreamPolicy.List.class)
public @interface DurableStreamPolicy {
    /** Whether input slots accept appends. */
    boolean allowExternalWrites() default true;

    /** Whether a slot can be deleted. */
    boolean allowStreamDelete() default true;

    /** Whether a session can be cancelled. */
    boolean allowInvocationDelete() default true;

    /** Whether a session can be forked. */
    boolean allowForks() default true;

    /**
     * Whether a fork may run effects and call other agents. Whoever may fork can then have the agent do again what it has
     * done before, under new idempotency keys. That suits a model's answer, and not a refund. Other calls that were running at the cut stay confined.
     */
    boolean allowEffectsInForks() default false;

    /** The most long-poll and SSE readers that one stream has at a time. */
    int maxConcurrentReadersPerStream() default Integer.MAX_VALUE;

    /** The most append requests that one stream takes in a second. */
    int maxAppendRequestsPerSecondPerStream() default Integer.MAX_VALUE;

    /** The largest request body. */
    int maxBodyBytes() default Integer.MAX_VALUE;

    /**
     * For how long a CDN or a browser may keep what was read of a stream that has ended, or 0 for not at all. It goes on
     * serving that for so long after the stream is deleted. An endpoint with auth cannot set it.
     */
    int cacheSeconds() default 0;

    /** With {@link #endpointPath}, picks the endpoint that is meant when the method has several. */
    String endpointMethod() default "";

    /** The {@link Endpoint#path} of the endpoint that is meant, as written there. */
    String endpointPath() default "";

    /** Holds the policies of a method that has several endpoints. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface List {
        DurableStreamPolicy[] value();
    }
}

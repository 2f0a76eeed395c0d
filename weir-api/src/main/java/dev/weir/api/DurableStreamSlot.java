package dev.weir.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Gives one of a method's streams another name in URLs or, for a byte stream, a content type. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(DurableStreamSlot.List.class)
public @interface DurableStreamSlot {
    /** Whether the slot is a parameter or part of the result. */
    Source source();

    /** The parameter's name, {@code $result}, or a field of a result that is a record of streams. */
    String slot();

    /** The name in URLs, which replaces {@link #slot}. */
    String name() default "";

    /** The content type of a byte stream; the default is {@code application/octet-stream}. */
    String contentType() default "";

    /** With {@link #endpointPath}, picks the endpoint that is meant when the method has several. */
    String endpointMethod() default "";

    /** The {@link Endpoint#path} of the endpoint that is meant, as written there. */
    String endpointPath() default "";

    /** The side of a method that a slot is on. */
    enum Source {
        INPUT,
        OUTPUT
    }

    /** Holds the slots of a method that has several. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface List {
        DurableStreamSlot[] value();
    }
}

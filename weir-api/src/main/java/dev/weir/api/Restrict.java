package dev.weir.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Annotations that narrow a type wherever it is written, as in {@code List<@Restrict.Range(min = 1) Integer>}. They are
 * part of the schema, and are checked on every value that enters or leaves an agent.
 */
public final class Restrict {
    private Restrict() {}

    /** Inclusive bounds of a number, or of a {@link Quantity} that has one unit. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    public @interface Range {
        double min() default Double.NEGATIVE_INFINITY;

        double max() default Double.POSITIVE_INFINITY;
    }

    /** Inclusive bounds on the code points of a {@link Text} or the bytes of a {@link Binary}. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    public @interface Length {
        int min() default 0;

        int max() default Integer.MAX_VALUE;
    }

    /** Makes a list or array a {@code fixed-list}. On an array, write {@code int @FixedLength(3) []}. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    public @interface FixedLength {
        int value();
    }

    /** A regular expression that a {@link Text} contains a match of. Anchor it to match the whole text. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    public @interface Regex {
        String value();
    }

    /** The languages that a {@link Text} may state. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    public @interface Languages {
        String[] value();
    }

    /** The MIME types that a {@link Binary} may state. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    public @interface MimeTypes {
        String[] value();
    }

    /** The schemes and hosts that a {@code URI} may have. An empty list allows any. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    public @interface Urls {
        String[] schemes() default {};

        String[] hosts() default {};
    }

    /** The units that a {@link Quantity} may have; the first is the base unit. Every quantity needs this. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    public @interface Units {
        String[] value();
    }

    /** Tells callers what a {@link FilePath} is for. No file system is consulted. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    public @interface Paths {
        Direction direction() default Direction.IN_OUT;

        Kind kind() default Kind.ANY;

        /** Whether the agent reads what the path names, writes it, or both. */
        enum Direction {
            INPUT,
            OUTPUT,
            IN_OUT
        }

        /** What the path names. */
        enum Kind {
            FILE,
            DIRECTORY,
            ANY
        }
    }
}

package dev.weir.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a sealed interface a {@code union}: the JSON does not name the case, so each case says with {@link When} how it
 * is recognised. A value must fit exactly one case.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Union {
    /**
     * The one rule that recognises a case. The four rules for strings need a record whose only component is named
     * {@code value} and travels as a string; the others look at the members of the record's JSON object.
     */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE)
    @interface When {
        /** The string starts with this. */
        String prefix() default "";

        /** The string ends with this. */
        String suffix() default "";

        /** The string contains this. */
        String contains() default "";

        /** The string contains a match of this regular expression. */
        String regex() default "";

        /** The object has this member, and it is not null. */
        String field() default "";

        /** With {@link #field}: that member is this string. */
        String equalTo() default "";

        /** The object lacks this member, or it is null. */
        String without() default "";
    }
}

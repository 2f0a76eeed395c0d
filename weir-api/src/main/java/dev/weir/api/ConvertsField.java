package dev.weir.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method that turns a stored value of a field's earlier type, which is its one parameter, into the field's
 * present type. It is called only for a value that does not fit the field, and cannot use {@link Durable}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface ConvertsField {
    /** The present name of the field, which is in the same class as the method. */
    String value();
}

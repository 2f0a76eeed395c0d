package dev.weir.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives the earlier names of a field, a record component, an enum constant or a class, so that what an agent stored under
 * them is read into this one. It applies to stored fields, not to JSON.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.TYPE})
public @interface RenamedFrom {
    /** The earlier names. For a class, its simple name is enough. */
    String[] value();
}

package dev.weir.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets Weir drop the stored values of fields or record components that a class no longer has, or no longer stores. It also
 * names the fields that a changed {@link Snapshotted#restore} works out anew.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface RemovedFields {
    /** The names of the fields. */
    String[] value();
}

package dev.weir.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets a client token set a field of a {@code Config} that has a {@link Secret}, for an agent that it creates. On a field
 * that is a record, it covers all the values inside. Never mark one that decides where a secret goes, such as a URL.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface ClientSettable {}

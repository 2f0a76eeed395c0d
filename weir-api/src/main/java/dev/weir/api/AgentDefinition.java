package dev.weir.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an interface as an agent type. The application holds exactly one class that implements it.
 *
 * <p>A nested record named {@code Id} lists the values that tell one agent of the type from another; without one the
 * type has a single agent. The implementation has a constructor that takes that record, or one that takes nothing.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface AgentDefinition {
    /** The path that all endpoints share, with one variable per {@code Id} field, such as {@code /pipes/{name}}. */
    String mount() default "";

    /** The type's name, which is part of every stored agent's identity. The default is the interface's name. */
    String name() default "";

    /** Whether every endpoint needs a bearer token. A session then belongs to the {@link Principal} that created it. */
    boolean auth() default false;

    /**
     * The {@code Id} fields that say whose agent this is. {@code "user"} means that this field has to equal the token's
     * subject, and {@code "tenant=org_id"} that it has to equal that claim. Others get 403. It implies {@link #auth}.
     */
    String[] owner() default {};

    /**
     * The {@link Claims} that every caller needs, such as {@code "scope=chat"} or {@code "roles=admin or support"}. Others
     * get 403. It implies {@link #auth}.
     */
    String[] requires() default {};

    /** The origins whose pages may use every endpoint, such as {@code https://app.example.com}, or {@code *} for all. */
    String[] cors() default {};

    /** Whether every call and session gets a fresh instance, so that they share no state and run side by side. */
    boolean ephemeral() default false;
}

package dev.weir.api.internal;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import java.util.ServiceLoader;

/** Presents agents of another language as Java agents. An application brings it as a service of one of its libraries. */
public interface AgentAdapter {
    /**
     * Returns a Java definition and its implementation if the class implements such an agent, and otherwise nothing.
     *
     * @throws IllegalArgumentException if it cannot be adapted; the message goes after the class's name
     */
    List<Class<?>> adapt(Class<?> original);

    /** Returns the adapters that a class loader has. */
    static List<AgentAdapter> of(ClassLoader loader) {
        return ServiceLoader.load(AgentAdapter.class, loader).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }

    /** Implemented by an adapted implementation, whose state is in another object. No agent's method has such a name. */
    interface Wrapper {
        /** Returns the object of the class that {@link For} names. */
        Object $wrapped();

        /** Whether the wrapper holds no unfinished work, so that the wrapped object's fields are all of the state. */
        boolean $isIdle();
    }

    /** On an adapted implementation, names the class that it calls. The replay check reads that one instead. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE)
    @interface For {
        Class<?> value();
    }
}

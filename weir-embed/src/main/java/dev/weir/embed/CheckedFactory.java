package dev.weir.embed;

import dev.weir.engine.execution.AgentType;
import dev.weir.engine.task.Fault;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A user's factory, held to what the engine gets from a constructor. A breach pauses the agent, so its state is safe. */
final class CheckedFactory implements AgentType.Factory {
    private final Class<?> implementation;
    private final Function<@Nullable Object, ?> factory;
    private WeakReference<@Nullable Object> last = new WeakReference<>(null);

    CheckedFactory(Class<?> implementation, Function<@Nullable Object, ?> factory) {
        this.implementation = implementation;
        this.factory = factory;
    }

    @Override
    public Object create(@Nullable Object id) throws InvocationTargetException {
        Object made;
        try {
            made = factory.apply(id);
        } catch (Throwable e) {
            throw new InvocationTargetException(e);
        }
        // The code of a subclass or a proxy has not been through the replay check.
        if (made == null || made.getClass() != implementation) {
            throw new Fault(
                    "its factory returned "
                            + (made == null ? "null" : "a " + made.getClass().getName()) + ". Have it return a new "
                            + implementation.getName(),
                    null);
        }
        requireNew(made);
        return made;
    }

    private synchronized void requireNew(Object made) {
        if (last.refersTo(made)) {
            throw new Fault("its factory returned the same object twice. Have it make a new one each time", null);
        }
        last = new WeakReference<>(made);
    }
}

package dev.weir.api.internal;

import dev.weir.api.AgentStream;
import dev.weir.api.ByteStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Lets the runtime make streams from its own sources, through constructors that applications cannot see. */
public final class Sources {
    private static final Constructor<?> ITEMS = open(AgentStream.class, Source.class);
    private static final Constructor<?> BYTES = open(ByteStream.class, ByteSource.class);

    private static final Method UNREAD = open("unread");

    private Sources() {}

    /** Returns a stream's source, or null if the stream has a reader or is closed. */
    public static @Nullable Source<?> unread(AgentStream<?> stream) {
        try {
            return (Source<?>) UNREAD.invoke(stream);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("A stream's method failed", e);
        }
    }

    /** Returns a stream that reads the source: a {@link ByteStream} for a {@link ByteSource}. */
    public static AgentStream<?> stream(Source<?> source) {
        try {
            return (AgentStream<?>) (source instanceof ByteSource ? BYTES : ITEMS).newInstance(source);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("A stream's constructor failed", e);
        }
    }

    private static Constructor<?> open(Class<?> stream, Class<?> source) {
        try {
            Constructor<?> constructor = stream.getDeclaredConstructor(source);
            constructor.setAccessible(true);
            return constructor;
        } catch (NoSuchMethodException e) {
            throw new LinkageError("A stream's constructor is missing", e);
        }
    }

    private static Method open(String name) {
        try {
            Method method = AgentStream.class.getDeclaredMethod(name);
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException e) {
            throw new LinkageError("A stream's method is missing", e);
        }
    }
}

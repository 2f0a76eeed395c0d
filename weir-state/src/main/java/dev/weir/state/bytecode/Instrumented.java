package dev.weir.state.bytecode;

import org.jspecify.annotations.Nullable;

/** A class loader whose classes run with {@link Instrumenter}'s changes, while its resources are the files as they were. */
public interface Instrumented {
    /** Returns the file that a class of this loader was defined from, or null if that is the original. */
    byte @Nullable [] instrumentedFile(Class<?> type);
}

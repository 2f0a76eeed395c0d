package dev.weir.state.fields;

import org.jspecify.annotations.Nullable;

/** A value cannot be stored or read back. The message goes after the name of the field that holds it. */
final class Mismatch extends RuntimeException {
    Mismatch(String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
    }

    static Mismatch unstorable(String what) {
        return new Mismatch(cannotStore(what), null);
    }

    static Mismatch notRemade() {
        return new Mismatch(
                "holds a lambda or a subclass that only its constructor can make."
                        + " Keep the field final, and its initial value of the same class",
                null);
    }

    static String cannotStore(String what) {
        return "holds " + what
                + ", which cannot be stored. Keep plain data in it, make it transient if it holds no state,"
                + " or implement Snapshotted";
    }

    static String removed(String field, Class<?> owner) {
        return "its stored field " + field + " is gone from " + owner.getSimpleName()
                + ". Mark the field that replaces it @RenamedFrom(\"" + field
                + "\"), or drop its value with @RemovedFields(\""
                + field + "\") on the class. A rollback to code without the field needs the same";
    }

    static String notStored(String field, Class<?> owner) {
        return "its stored field " + field + " of " + owner.getSimpleName()
                + " is now constant, transient or injected. Undo that, or drop its value with @RemovedFields(\"" + field
                + "\") on the class";
    }

    static String uninitialized(String field, Class<?> owner) {
        return "the new field " + field + " of " + owner.getSimpleName()
                + " has no initial value in stored objects. Give the class a constructor without parameters, which may be private";
    }

    static String retyped(String field) {
        return "Add a static method marked @ConvertsField(\"" + field
                + "\") that takes the old type and returns the new";
    }
}

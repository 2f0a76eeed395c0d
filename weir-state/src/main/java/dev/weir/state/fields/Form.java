package dev.weir.state.fields;

/** How the objects of one class are stored. */
sealed interface Form permits Form.Simple, Form.Refused, Container, Members {
    enum Simple implements Form {
        /** A string, a boxed primitive or an array of primitives, which is its own image. */
        LEAF,
        ENUM,
        ARRAY
    }

    /** @param what a noun with its article, for messages */
    record Refused(String what) implements Form {}

    static Form of(Class<?> type) {
        return Forms.ALL.get(type);
    }
}

package dev.weir.state.rest;

/** What is known of a value in an agent's method before it runs. */
enum Role {
    AGENT,
    /** An input of the method, an operator or iterator over one, or a record that holds one. */
    INPUT,
    /** A stream that may draw on an input: a producer's, one in a new record, or an operator over those. */
    PRODUCED,
    /** One of the above on some paths, and something else on others. */
    MIXED,
    /** An object that can change and is not kept in a field. */
    MUTABLE,
    OTHER;

    /** Whether code that gets it could use the agent's fields, or run a function that does. */
    boolean isTracked() {
        return this != MUTABLE && this != OTHER;
    }

    boolean isStream() {
        return this == INPUT || this == PRODUCED;
    }

    Role or(Role other) {
        return this == other ? this : isTracked() || other.isTracked() ? MIXED : OTHER;
    }
}

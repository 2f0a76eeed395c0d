package dev.weir.state.bytecode;

import java.lang.constant.ClassDesc;

/** Where a value was made. Loading, storing and casting it do not change that. */
public sealed interface Origin {
    ClassDesc type();

    /** The receiver, if there is one, has index 0. */
    record Parameter(int index, ClassDesc type) implements Origin {}

    record Result(int at, ClassDesc type) implements Origin {}

    record Caught(int handler, ClassDesc type) implements Origin {}
}

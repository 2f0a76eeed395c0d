package dev.weir.schema;

/** The bounds on one value, the same in every encoding and in both directions. */
final class Limits {
    static final int DEPTH_MAX = 64;
    static final int ELEMENTS_MAX = 100_000;

    private Limits() {}

    static InvalidValueException tooDeep() {
        return new InvalidValueException("the value is nested more than " + DEPTH_MAX + " levels deep; flatten it");
    }

    static void checkElements(int count) {
        if (count > ELEMENTS_MAX) {
            throw new InvalidValueException(
                    "a collection holds at most " + ELEMENTS_MAX + " elements; split it, or use a stream or Binary");
        }
    }
}

package dev.weir.schema;

/** A Java type has no schema. The message says where in the type, and what to write instead. */
public final class UnsupportedTypeException extends RuntimeException {
    /** The place is empty for the type as a whole. */
    UnsupportedTypeException(String place, String problemAndFix) {
        super(place.isEmpty() ? problemAndFix : "at " + place + ", " + problemAndFix);
    }
}

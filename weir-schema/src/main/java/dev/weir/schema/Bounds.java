package dev.weir.schema;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The inclusive bounds of an amount or a length, each null where there is none. */
record Bounds(@Nullable BigDecimal min, @Nullable BigDecimal max) {
    static final Bounds NONE = new Bounds(null, null);

    boolean contains(BigDecimal amount) {
        return (min == null || amount.compareTo(min) >= 0) && (max == null || amount.compareTo(max) <= 0);
    }

    void checkLength(int length, String unit) {
        if (!contains(BigDecimal.valueOf(length))) {
            throw new InvalidValueException("expected " + this + " " + unit + ", found " + length);
        }
    }

    @Nullable
    Integer minLength() {
        return min == null ? null : min.intValueExact();
    }

    @Nullable
    Integer maxLength() {
        return max == null ? null : max.intValueExact();
    }

    @Override
    public String toString() {
        if (min == null) {
            return max == null ? "any" : "at most " + max;
        }
        return max == null ? "at least " + min : min + " to " + max;
    }
}

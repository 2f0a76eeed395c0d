package dev.weir.api;

import java.math.BigDecimal;
import java.util.Objects;

/**
 * The exact amount {@code mantissa} × 10<sup>-{@code scale}</sup> of a unit, the schema's {@code quantity}. Where it is
 * declared, {@link Restrict.Units} names the units. As with {@link BigDecimal}, 1.5 and 1.50 are not equal.
 */
public record Quantity(long mantissa, int scale, String unit) {
    public Quantity {
        Objects.requireNonNull(unit, "unit");
    }

    /**
     * Returns an amount of a unit.
     *
     * @throws ArithmeticException if the amount's digits do not fit a {@code long}
     */
    public static Quantity of(BigDecimal amount, String unit) {
        return new Quantity(amount.unscaledValue().longValueExact(), amount.scale(), unit);
    }

    /** Returns the amount without its unit. */
    public BigDecimal amount() {
        return BigDecimal.valueOf(mantissa, scale);
    }

    @Override
    public String toString() {
        return amount() + " " + unit;
    }
}

package dev.weir.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ValueTypesTest {
    @Test
    void aValueOutsideItsTypeCannotBeMade() {
        List<Supplier<Object>> makers = List.of(
                () -> UShort.of(65536),
                () -> UShort.of(-1),
                () -> UInt.of(1L << 32),
                () -> UInt.of(-1),
                () -> ULong.of(-1),
                () -> new CodePoint(0xD800),
                () -> new CodePoint(0x110000),
                () -> new FilePath(""),
                () -> new FilePath("a\0"),
                () -> Text.of("a", ""),
                () -> Binary.of(new byte[0], "a/b\r\nc: d"));
        assertThat(makers)
                .allSatisfy(maker -> assertThatThrownBy(maker::get).isInstanceOf(IllegalArgumentException.class));
    }

    @Test
    void theTopBitOfAULongIsNotASign() {
        ULong largest = ULong.parse("18446744073709551615");
        assertThat(largest).isGreaterThan(ULong.of(Long.MAX_VALUE)).hasToString("18446744073709551615");
        assertThat(largest.toBigInteger()).isEqualTo(BigInteger.TWO.pow(64).subtract(BigInteger.ONE));
    }

    @Test
    void aBinaryCannotBeChanged() {
        byte[] bytes = {1, 2};
        Binary binary = Binary.of(bytes);
        bytes[0] = 9;
        binary.bytes()[1] = 9;

        assertThat(binary).isEqualTo(Binary.of(new byte[] {1, 2})).isNotEqualTo(Binary.of(new byte[] {1, 2}, "a/b"));
        assertThat(binary.asByteBuffer().isReadOnly()).isTrue();
    }
}

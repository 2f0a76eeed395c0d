package dev.weir.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a size in bytes, such as {@code 16MiB}. */
final class SizeConverter implements ITypeConverter<Long> {
    private static final Pattern SIZE = Pattern.compile("([1-9][0-9]{0,11})|([1-9][0-9]{0,5})([KMGT])iB");

    @Override
    public Long convert(String text) {
        Matcher size = SIZE.matcher(text);
        if (!size.matches()) {
            throw new TypeConversionException(
                    "'" + text + "' is not a size. Give bytes, or a number with KiB, MiB, GiB or TiB.");
        }
        return size.group(1) != null
                ? Long.parseLong(size.group(1))
                : Long.parseLong(size.group(2)) << (10 * ("KMGT".indexOf(size.group(3)) + 1));
    }
}

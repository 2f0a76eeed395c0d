package dev.weir.cli;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a limit on a number of things. */
final class CountConverter implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
        if (!text.matches("[1-9][0-9]{0,8}")) {
            throw new TypeConversionException(
                    "'" + text + "' is not a limit. Give a whole number from 1 to 999999999.");
        }
        return Integer.valueOf(text);
    }
}

package dev.weir.checker;

import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the constant formats whose output commonly differs from one locale to the next. */
final class Formats {
    /** A plain %d is left out: it is in most programs, and differs only where a locale has other digits. */
    private static final Pattern NUMBERS =
            Pattern.compile("%[\\d$<#+ (.-]*(,[\\d#+ (.-]*d|[,\\d#+ (.-]*[feEgG]|[tT][aAbBhpcr])");

    private static final Pattern DATES = Pattern.compile("MMM|LLL|EEE|(mm|ss) ?a\\b");

    private Formats() {}

    static boolean isLocalized(String constant) {
        return NUMBERS.matcher(constant.replace("%%", "")).find()
                || DATES.matcher(constant).find();
    }

    /** Runs the listener if the call formats in the default locale, with a format that depends on it. */
    static void ifLocalized(Call call, List<Flow> operands, Runnable listener) {
        boolean ofDates =
                call.owner() == DateTimeFormatter.class && call.signature().equals("ofPattern(String)");
        if (ofDates || (call.owner() == String.class && call.signature().matches("format\\(String,.*|formatted.*"))) {
            operands.getFirst().each(Thing.Format.class, format -> {
                if ((ofDates ? DATES : NUMBERS).matcher(format.text()).find()) {
                    listener.run();
                }
            });
        }
    }
}

package dev.weir.server.openapi;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Regular expressions in the subset that ECMAScript, which JSON Schema uses, shares with Java. */
final class Patterns {
    private static final Pattern SYNTAX = Pattern.compile("[\\\\^$.*+?()\\[\\]{}|]");
    private static final Pattern LETTER = Pattern.compile("[a-z]");

    private Patterns() {}

    static String literal(String text) {
        return SYNTAX.matcher(text).replaceAll("\\\\$0");
    }

    /** Matches any of the texts, whatever the case of its ASCII letters. JSON Schema has no flag for that. */
    static String anyIgnoringCase(List<String> texts) {
        return group(texts.stream()
                .map(text -> LETTER.matcher(literal(text.toLowerCase(Locale.ROOT)))
                        .replaceAll(
                                letter -> "[" + letter.group() + letter.group().toUpperCase(Locale.ROOT) + "]"))
                .toList());
    }

    /** Matches exactly the integers from {@code min} to {@code max}, with no plus sign and no leading zero. */
    static String integers(BigInteger min, BigInteger max) {
        List<String> alternatives = new ArrayList<>();
        if (min.signum() < 0) {
            alternatives.add("-" + naturals(max.negate().max(BigInteger.ONE), min.negate()));
        }
        if (max.signum() >= 0) {
            alternatives.add(naturals(min.max(BigInteger.ZERO), max));
        }
        return "^" + group(alternatives) + "$";
    }

    private static String naturals(BigInteger min, BigInteger max) {
        String low = min.toString();
        String high = max.toString();
        if (low.length() == high.length()) {
            return digitsBetween(low, high);
        }
        List<String> alternatives = new ArrayList<>();
        alternatives.add(digitsBetween(low, "9".repeat(low.length())));
        if (high.length() - low.length() > 1) {
            alternatives.add("[1-9][0-9]{" + low.length() + "," + (high.length() - 2) + "}");
        }
        alternatives.add(digitsBetween("1" + "0".repeat(high.length() - 1), high));
        return group(alternatives);
    }

    /** The bounds have the same number of digits. */
    private static String digitsBetween(String low, String high) {
        if (low.equals(high)) {
            return low;
        }
        int first = low.charAt(0) - '0';
        int last = high.charAt(0) - '0';
        String lowRest = low.substring(1);
        String highRest = high.substring(1);
        if (first == last) {
            return first + digitsBetween(lowRest, highRest);
        }
        String zeros = "0".repeat(lowRest.length());
        String nines = "9".repeat(lowRest.length());
        List<String> alternatives = new ArrayList<>();
        if (!lowRest.equals(zeros)) {
            alternatives.add(first + digitsBetween(lowRest, nines));
            first++;
        }
        if (!highRest.equals(nines)) {
            alternatives.add(last + digitsBetween(zeros, highRest));
            last--;
        }
        if (first <= last) {
            alternatives.add("[" + first + "-" + last + "]" + (zeros.isEmpty() ? "" : "[0-9]{" + zeros.length() + "}"));
        }
        return group(alternatives);
    }

    private static String group(List<String> alternatives) {
        return alternatives.size() == 1 ? alternatives.getFirst() : "(?:" + String.join("|", alternatives) + ")";
    }
}

package dev.weir.server.openapi;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Hands out names that are valid as components, as operation ids and in generated code, each only once. */
final class Identifiers {
    private static final Pattern FOREIGN = Pattern.compile("[^A-Za-z0-9]+");

    /** In lower case, because generators make files of these names and some file systems ignore case. */
    private final Set<String> taken = new HashSet<>();

    String claim(String wish) {
        String words = FOREIGN.matcher(wish).replaceAll(" ").strip().replace(' ', '_');
        String stem = words.isEmpty() || Character.isDigit(words.charAt(0)) ? "X" + words : words;
        String name = stem;
        for (int n = 2; !taken.add(name.toLowerCase(Locale.ROOT)); n++) {
            name = stem + "_" + n;
        }
        return name;
    }
}

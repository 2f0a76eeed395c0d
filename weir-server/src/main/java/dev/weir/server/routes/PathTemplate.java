package dev.weir.server.routes;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A path in which whole segments may be variables, such as {@code /pipes/{name}}. */
record PathTemplate(List<Segment> segments) {
    private static final Pattern LITERAL = Pattern.compile("[^{}?#%\\\\\\s\\p{Cc}]+");
    private static final Pattern VARIABLE = Pattern.compile("\\{\\p{javaJavaIdentifierPart}+}");

    /** Decoded text that a request must have, or the name of a variable. */
    record Segment(String text, boolean variable) {}

    /** Parses a template, throwing what {@code wrong} makes of the rest of a sentence that says what is wrong. */
    static PathTemplate parse(String text, Function<String, RuntimeException> wrong) {
        if (!text.startsWith("/")) {
            throw wrong.apply("does not start with a slash; add one");
        }
        List<Segment> segments = new ArrayList<>();
        if (!text.equals("/")) {
            for (String part : text.substring(1).split("/", -1)) {
                segments.add(parseSegment(part, wrong));
            }
        }
        return new PathTemplate(List.copyOf(segments));
    }

    private static Segment parseSegment(String part, Function<String, RuntimeException> wrong) {
        String variable = variableIn(part);
        if (variable != null) {
            return new Segment(variable, true);
        }
        if (part.isEmpty()) {
            throw wrong.apply("has an empty segment; remove the doubled or trailing slash");
        }
        if (PathSegments.isDots(part) || !LITERAL.matcher(part).matches()) {
            throw wrong.apply("has the segment '" + part + "'; write either one whole {variable}, or text other than"
                    + " '.' and '..' without spaces or any of { } ? # % \\");
        }
        return new Segment(part, false);
    }

    /** Returns the name in text that is just {@code {name}}, or else null. */
    static @Nullable String variableIn(String text) {
        return VARIABLE.matcher(text).matches() ? text.substring(1, text.length() - 1) : null;
    }

    PathTemplate then(PathTemplate rest) {
        return new PathTemplate(
                Stream.concat(segments.stream(), rest.segments.stream()).toList());
    }

    int size() {
        return segments.size();
    }

    List<String> variables() {
        return segments.stream().filter(Segment::variable).map(Segment::text).toList();
    }

    /** Returns the segments of a matching path that are at this template's variables. */
    List<String> valuesIn(List<String> path) {
        List<String> values = new ArrayList<>(2);
        for (int i = 0; i < segments.size(); i++) {
            if (segments.get(i).variable()) {
                values.add(path.get(i));
            }
        }
        return values;
    }

    @Override
    public String toString() {
        return segments.stream()
                .map(segment -> segment.variable() ? "{" + segment.text() + "}" : segment.text())
                .collect(Collectors.joining("/", "/", ""));
    }
}

package dev.weir.schema;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites {@link PositionalText} so that it no longer depends on the order of enum constants and cases. They are spelt
 * as {@code "USD"}, {@code {"Busy":3}} and {@code ["READ","WRITE"]}, which no position is. Agents are stored under the
 * result, so it is part of the storage format. Immutable.
 */
public final class CaseSpelling {
    private static final Pattern LEAF = Pattern.compile(PositionalText.LEAF);
    private static final Pattern POSITION = Pattern.compile("0|[1-9]\\d{0,8}");

    /** Options, results and unions take a level here and none in JSON. */
    private static final int DEPTH_MAX = 8 * Limits.DEPTH_MAX;

    private final Shape root;
    private final boolean hasCases;
    private final Map<Shape, List<String>> numbered = new HashMap<>();

    /** @param kept what {@link #orderOf} gave for an earlier version of the type. Its cases keep those positions. */
    public CaseSpelling(Binding binding, Map<String, List<String>> kept) {
        root = binding.shape;
        hasCases = root.contains(part -> namesOf(part) != null);
        if (!kept.isEmpty()) {
            walk(root, "", new HashSet<>(), (path, shape) -> {
                if (kept.containsKey(path)) {
                    numbered.putIfAbsent(shape, kept.get(path));
                }
            });
        }
    }

    /** Returns the names of the cases in their order, for each place in a type that has some. */
    public static Map<String, List<String>> orderOf(Binding binding) {
        Map<String, List<String>> order = new TreeMap<>();
        walk(binding.shape, "", new HashSet<>(), (path, shape) -> {
            Names names = namesOf(shape);
            if (names != null) {
                order.put(path, names.all);
            }
        });
        return order;
    }

    private static void walk(Shape shape, String path, Set<Shape> around, BiConsumer<String, Shape> visit) {
        if (around.add(shape)) {
            visit.accept(path, shape);
            List<Shape> parts = shape.parts();
            for (int i = 0; i < parts.size(); i++) {
                String step = shape instanceof VariantShape variant ? variant.names.get(i) : Integer.toString(i);
                walk(parts.get(i), path + "/" + step, around, visit);
            }
            around.remove(shape);
        }
    }

    private static @Nullable Names namesOf(Shape shape) {
        if (shape instanceof EnumShape choice) {
            return choice.names;
        }
        return shape instanceof VariantShape variant ? variant.names : null;
    }

    /** Tells whether the type has an enum or a sealed interface anywhere inside. */
    public boolean hasCases() {
        return hasCases;
    }

    /** @throws InvalidValueException if the type has cases, and the text is not that of one of its values */
    public String of(String positional) {
        if (!hasCases) {
            return positional;
        }
        Reading reading = new Reading(positional);
        String spelt = reading.value(root);
        if (reading.at < positional.length()) {
            throw malformed();
        }
        return spelt;
    }

    private static InvalidValueException malformed() {
        return new InvalidValueException("this is not the text of an id of the type; use the one that the server gave");
    }

    private static String quoted(String name) {
        return '"' + name + '"';
    }

    private final class Reading {
        private final String text;
        private int at;
        private int depth;

        Reading(String text) {
            this.text = text;
        }

        String value(Shape shape) {
            if (++depth > DEPTH_MAX) {
                throw Limits.tooDeep();
            }
            String spelt = switch (shape.kind) {
                case UNIT -> expect("()");
                case RECORD, TUPLE -> product((ProductShape) shape);
                case LIST -> list((ListShape) shape);
                case MAP -> map((MapShape) shape);
                case ENUM -> oneCase("v", shape, ((EnumShape) shape).names);
                case VARIANT -> oneCase("v", shape, ((VariantShape) shape).names);
                case UNION -> oneCase("u", shape, ((VariantShape) shape).names);
                case FLAGS -> flags((EnumShape) shape);
                case OPTION -> take("n") ? "n" : expect("s") + wrapped(((OptionShape) shape).inner);
                case RESULT -> result((ResultShape) shape);
                case BOOL, INTEGER, FLOAT, STRING, TEXT, BINARY, DURATION, QUANTITY -> match(LEAF);
                case STREAM -> throw StreamShape.misplaced();
            };
            depth--;
            return spelt;
        }

        private String product(ProductShape shape) {
            StringBuilder spelt = new StringBuilder(expect("("));
            for (int i = 0; i < shape.fields.length; i++) {
                spelt.append(i == 0 ? "" : expect(",")).append(value(shape.fields[i]));
            }
            return spelt.append(expect(")")).toString();
        }

        private String list(ListShape shape) {
            StringJoiner elements = new StringJoiner(",", "[", "]");
            sequence("[", "]", () -> elements.add(value(shape.element)));
            return elements.toString();
        }

        private String map(MapShape shape) {
            Map<String, String> entries = new TreeMap<>();
            sequence("m[", "]", () -> {
                expect("(");
                String key = value(shape.key);
                entries.put(key, "(" + key + expect(",") + value(shape.value) + expect(")"));
            });
            return "m[" + String.join(",", entries.values()) + "]";
        }

        private String oneCase(String letter, Shape shape, Names names) {
            expect(letter);
            int position = position(names);
            String name = names.get(position);
            int kept = numbered.getOrDefault(shape, List.of()).indexOf(name);
            Shape payload = shape instanceof VariantShape variant ? variant.payload(position) : null;
            if (payload == null) {
                return kept < 0 ? quoted(name) : letter + kept;
            }
            String carried = wrapped(payload);
            return kept < 0
                    ? "{" + quoted(name) + ":" + carried.substring(1, carried.length() - 1) + "}"
                    : letter + kept + carried;
        }

        private String flags(EnumShape shape) {
            Set<String> set = new TreeSet<>();
            sequence("f(", ")", () -> set.add(shape.names.get(position(shape.names))));
            List<String> kept = numbered.get(shape);
            if (kept == null || !kept.containsAll(set)) {
                return set.stream().map(CaseSpelling::quoted).collect(Collectors.joining(",", "[", "]"));
            }
            return set.stream()
                    .map(kept::indexOf)
                    .sorted()
                    .map(String::valueOf)
                    .collect(Collectors.joining(",", "f(", ")"));
        }

        private String result(ResultShape shape) {
            boolean ok = take("ok");
            Shape side = shape.side(ok ? 0 : 1);
            return (ok ? "ok" : expect("err")) + (side.kind == Shape.Kind.UNIT ? "" : wrapped(side));
        }

        private String wrapped(Shape shape) {
            return expect("(") + value(shape) + expect(")");
        }

        private void sequence(String open, String close, Runnable element) {
            expect(open);
            if (!take(close)) {
                do {
                    element.run();
                } while (take(","));
                expect(close);
            }
        }

        private int position(Names names) {
            int position = Integer.parseInt(match(POSITION));
            if (position >= names.size()) {
                throw malformed();
            }
            return position;
        }

        private String match(Pattern pattern) {
            Matcher found = pattern.matcher(text).region(at, text.length());
            if (!found.lookingAt()) {
                throw malformed();
            }
            at = found.end();
            return found.group();
        }

        private boolean take(String expected) {
            boolean found = text.startsWith(expected, at);
            at += found ? expected.length() : 0;
            return found;
        }

        private String expect(String expected) {
            if (!take(expected)) {
                throw malformed();
            }
            return expected;
        }
    }
}

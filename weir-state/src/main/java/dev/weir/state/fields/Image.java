package dev.weir.state.fields;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A state as it is stored: a graph of arrays, strings and numbers, in which the application's classes are only names.
 *
 * <p>A value is null, a string, a boxed primitive, an array of primitives, an <em>atom</em> or a <em>node</em>. An atom is
 * a {@code String[]} that starts with a tag. A node is an {@code Object[]} of such a header and then its parts. Objects
 * that were one are one node. Tags are part of the stored format.
 */
final class Image {
    /** A node: the class's name and the fields' names, then their values. An anonymous class has the name "". */
    static final String OBJECT = "o";

    /** A node: the array's class name, then the elements. */
    static final String ARRAY = "a";

    /** An atom: the class's name and the constant's. */
    static final String ENUM = "e";

    /** An atom: the name of a class and of its static final field. */
    static final String CONSTANT = "c";

    /** An atom: the name of a class. */
    static final String CLASS = "t";

    /** An atom: the name of a field of the agent that is not stored, for the object that it holds. */
    static final String FIELD = "f";

    /** A node: a {@link #CONSTANT} or {@link #FIELD}, and the immutable object that it held. While they are equal, they are one. */
    static final String NAMED = "n";

    static final String AGENT = "this";

    /** An atom in place of a value without state that the agent's constructor makes again. */
    static final String KEPT = "kept";

    private Image() {}

    static boolean isNode(@Nullable Object value) {
        return value != null && value.getClass() == Object[].class;
    }

    static String[] header(@Nullable Object[] node) {
        return (String[]) requireNonNull(node[0]);
    }

    /** Returns where a node's parts begin, after its header and any settings. */
    static int firstPart(@Nullable Object[] node) {
        String tag = header(node)[0];
        Container kind = Containers.tagged(tag);
        return 1
                + (kind != null
                        ? kind.settingCount
                        : tag.startsWith(ScalaCollections.PREFIX) ? ScalaCollections.settingCount(tag) : 0);
    }

    static boolean isKept(@Nullable Object image) {
        return image instanceof String[] atom && atom[0].equals(KEPT);
    }

    /** Whether a value is null, false, zero or empty. */
    static boolean isBlank(@Nullable Object value) {
        return switch (value) {
            case null -> true;
            case Boolean flag -> !flag;
            case Character character -> character == 0;
            case Number number -> number.doubleValue() == 0;
            case String text -> text.isEmpty();
            case String[] atom -> atom[0].equals(KEPT) || atom[1 % atom.length].equals("scala.None$");
            case Object[] node -> isBlankNode(node);
            default -> false;
        };
    }

    private static boolean isBlankNode(@Nullable Object[] node) {
        String tag = header(node)[0];
        Container kind = Containers.tagged(tag);
        if (kind == null) {
            return tag.startsWith(ScalaCollections.PREFIX) && node.length == firstPart(node);
        }
        if (kind.isValue) {
            return "0".equals(node[1]) || Duration.ZERO.toString().equals(node[1]);
        }
        return kind.isScalar() ? isBlank(node[node.length - 1]) : node.length == firstPart(node);
    }
}

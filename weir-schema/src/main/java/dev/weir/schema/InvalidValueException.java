package dev.weir.schema;

import dev.weir.api.RefusedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value does not fit its type. The message gives the place, what was expected, and never much of the input. */
public final class InvalidValueException extends RuntimeException {
    private static final int QUOTED_CHARS_MAX = 40;
    private static final int REASON_CHARS_MAX = 200;

    private final String detail;

    /** Grows only while the exception unwinds through a codec, so that success never pays for a path. */
    private String steps = "";

    /** Reports a problem with the value as a whole. */
    public InvalidValueException(String detail) {
        this(detail, null);
    }

    private InvalidValueException(String detail, @Nullable Throwable cause) {
        super(null, cause);
        this.detail = detail;
    }

    /** Returns the place in the plain JSON of the value, such as {@code $.a[2]}. */
    public String path() {
        return "$" + steps;
    }

    /** Returns what is wrong, without the place. */
    public String detail() {
        return detail;
    }

    /** Returns the same problem for a value that is an element of an array: {@code $.a} becomes {@code $[index].a}. */
    public InvalidValueException under(int index) {
        InvalidValueException moved = new InvalidValueException(detail, getCause());
        moved.steps = steps;
        return moved.inElement(index);
    }

    /** Returns the same problem for a value that is reached through members: {@code $.c} becomes {@code $.a.b.c}. */
    public InvalidValueException under(List<String> members) {
        InvalidValueException moved = new InvalidValueException(detail, getCause());
        moved.steps = steps;
        return members.isEmpty() ? moved : moved.inMember(String.join(".", members));
    }

    @Override
    public String getMessage() {
        return path() + ": " + detail;
    }

    InvalidValueException inElement(int index) {
        steps = "[" + index + "]" + steps;
        return this;
    }

    InvalidValueException inMember(String name) {
        steps = "." + name + steps;
        return this;
    }

    /** Reports that a constructor or accessor threw. Callers see this, so it has only the message of a deliberate refusal. */
    static InvalidValueException thrownBy(String thrower, Throwable cause) {
        String reason = isDeliberate(cause) && cause.getMessage() != null
                ? cause.getMessage()
                : cause.getClass().getSimpleName();
        return new InvalidValueException(thrower + ": " + excerpt(reason, REASON_CHARS_MAX), cause);
    }

    private static boolean isDeliberate(Throwable thrown) {
        return thrown instanceof IllegalArgumentException || thrown instanceof RefusedException;
    }

    /** Returns the detail with the message that callers are not told, for a value that an operator or the code itself has given. */
    public String detailForOperator() {
        Throwable cause = getCause();
        return cause == null || isDeliberate(cause) || cause.getMessage() == null
                ? detail
                : detail + ": " + excerpt(cause.getMessage(), REASON_CHARS_MAX);
    }

    /** Reports a name that is not among those that the type declares. */
    public static InvalidValueException unknown(String what, String name, List<String> known) {
        String fix = known.isEmpty()
                ? "there are none, so remove it"
                : "use one of " + excerpt(String.join(", ", known), REASON_CHARS_MAX);
        return new InvalidValueException("unknown " + what + " \"" + excerpt(name, QUOTED_CHARS_MAX) + "\"; " + fix);
    }

    /** Returns the start of a text, fit for one line of a log. */
    private static String excerpt(String text, int charsMax) {
        StringBuilder start = new StringBuilder();
        text.codePoints()
                .limit(charsMax)
                .forEach(c -> start.appendCodePoint(
                        Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE ? '?' : c));
        return start.length() < text.length() ? start + "..." : start.toString();
    }
}

package dev.weir.schema.tagged;

import com.fasterxml.jackson.core.JsonToken;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the members of one object in the order in which they are asked for. A member that comes in its turn is read
 * in place; one that comes early is skipped and read again.
 */
final class Members {
    private final JsonInput in;
    private final List<String> names;
    private final boolean skipsUnknown;
    private JsonInput.@Nullable Span @Nullable [] early;
    private @Nullable JsonInput second;

    /** A member that holds an object ends in the same token as this one does. */
    private boolean ended;

    Members(JsonInput in, List<String> names) {
        this(in, names, false);
    }

    Members(JsonInput in, List<String> names, boolean skipsUnknown) {
        if (!in.isAt(JsonToken.START_OBJECT)) {
            throw in.mismatch(names.isEmpty() ? "{}" : "an object with " + String.join(", ", names));
        }
        this.in = in;
        this.names = names;
        this.skipsUnknown = skipsUnknown;
    }

    /** Returns a reader at the member's value, which must be read before the next call, or null if it is absent. */
    @Nullable
    JsonInput find(String name) {
        closeSecond();
        if (early != null) {
            int position = names.indexOf(name);
            JsonInput.Span span = early[position];
            if (span != null) {
                early[position] = null;
                second = in.reread(span);
                return second;
            }
        }
        for (String found = nextName(); found != null; found = nextName()) {
            in.next();
            if (found.equals(name)) {
                return in;
            }
            int position = names.indexOf(found);
            if (position < 0) {
                throw unexpected(found);
            }
            if (early == null) {
                early = new JsonInput.Span[names.size()];
            }
            early[position] = in.skip();
        }
        return null;
    }

    JsonInput get(String name) {
        JsonInput value = find(name);
        if (value == null) {
            throw missing(name);
        }
        return value;
    }

    @Nullable
    String optionalString(String name) {
        JsonInput value = find(name);
        return value == null ? null : value.string();
    }

    TaggedException missing(String name) {
        return in.misfit("the member \"" + name + "\" is missing; add it");
    }

    /** Moves to the end of the object, refusing any member that was not asked for. */
    void end() {
        closeSecond();
        String extra = nextName();
        for (int i = 0; early != null && i < early.length; i++) {
            extra = early[i] == null ? extra : names.get(i);
        }
        if (extra != null) {
            throw unexpected(extra);
        }
    }

    private @Nullable String nextName() {
        ended = ended || in.next() != JsonToken.FIELD_NAME;
        while (!ended && skipsUnknown && !names.contains(in.text())) {
            in.next();
            in.skip();
            ended = in.next() != JsonToken.FIELD_NAME;
        }
        return ended ? null : in.text();
    }

    private TaggedException unexpected(String name) {
        return in.misfit(
                names.contains(name)
                        ? "the member \"" + name + "\" is not allowed here; remove it"
                        : Leaves.unknown("member", name, names));
    }

    private void closeSecond() {
        if (second != null) {
            second.close();
            second = null;
        }
    }
}

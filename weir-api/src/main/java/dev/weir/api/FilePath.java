package dev.weir.api;

/** The text of a path, the schema's {@code path}. Unlike {@code Path} it is the same on every machine. */
public record FilePath(String value) {
    public FilePath {
        if (value.isEmpty() || value.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("a path must have at least one character and no NUL");
        }
    }

    @Override
    public String toString() {
        return value;
    }
}

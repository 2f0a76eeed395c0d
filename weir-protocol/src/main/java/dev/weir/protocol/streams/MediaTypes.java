package dev.weir.protocol.streams;

import java.util.Locale;

/** Content types, which the protocol compares without regard to case or parameters. */
public final class MediaTypes {
    public static final String JSON = "application/json";
    public static final String BYTES = "application/octet-stream";

    private MediaTypes() {}

    public static boolean same(String one, String other) {
        return one.equals(other) || essence(one).equals(essence(other));
    }

    /** Whether a stream of this type holds JSON items rather than bytes. */
    public static boolean isJson(String contentType) {
        return essence(contentType).equals(JSON);
    }

    /** Whether SSE carries a stream of this type as it is rather than in base64. */
    public static boolean isText(String contentType) {
        return isJson(contentType) || essence(contentType).startsWith("text/");
    }

    private static String essence(String contentType) {
        int parameters = contentType.indexOf(';');
        return (parameters < 0 ? contentType : contentType.substring(0, parameters))
                .strip()
                .toLowerCase(Locale.ROOT);
    }
}

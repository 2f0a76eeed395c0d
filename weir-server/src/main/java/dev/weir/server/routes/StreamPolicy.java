package dev.weir.server.routes;

/** What a route allows on its streams. A limit of {@link Integer#MAX_VALUE} leaves only the node's own in force. */
public record StreamPolicy(
        boolean allowExternalWrites,
        boolean allowStreamDelete,
        boolean allowInvocationDelete,
        boolean allowForks,
        boolean allowEffectsInForks,
        int readersMax,
        int appendsPerSecondMax,
        int bodyBytesMax,
        int cacheSeconds) {

    /** Allows everything but effects in forks, sets no limit, and keeps shared caches out. */
    public static final StreamPolicy DEFAULT =
            new StreamPolicy(true, true, true, true, false, Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE, 0);
}

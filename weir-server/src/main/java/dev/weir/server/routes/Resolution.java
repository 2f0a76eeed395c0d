package dev.weir.server.routes;

import java.util.List;

/** What a request's method and path lead to. */
public sealed interface Resolution permits Match, Resolution.NotFound, Resolution.WrongMethod {
    /** No route has the path. */
    record NotFound() implements Resolution {}

    /** Endpoints without streams have the path, but only for the {@code allowed} methods, which are sorted. */
    record WrongMethod(List<String> allowed) implements Resolution {}
}

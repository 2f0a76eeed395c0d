package dev.weir.server.routes;

import java.util.List;

/** The parts of a request, other than its path, that arguments come from. */
public interface RequestValues {
    /** Returns the decoded values of a query parameter in order, or none. The name's case matters. */
    List<String> query(String name);

    /** Returns one value for each line of a header, or none. The name's case does not matter. */
    List<String> header(String name);

    /** Returns the body, which is empty if there is none. */
    byte[] body();
}

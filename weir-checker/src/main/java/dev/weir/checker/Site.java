package dev.weir.checker;

import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A line of code, and the first way in which it was reached.
 *
 * @param result what the code there computes, if a mistake does no harm as long as that is only logged
 */
record Site(
        Body body,
        int line,
        Mode mode,
        boolean suppressed,
        @Nullable Site caller,
        @Nullable Flow result) {
    Site(Body body, int line, Mode mode, boolean suppressed, @Nullable Site caller) {
        this(body, line, mode, suppressed, caller, null);
    }

    Site giving(Flow value) {
        return new Site(body, line, mode, suppressed, caller, value);
    }

    Site at(int otherLine) {
        return new Site(body, otherLine, mode, suppressed, caller);
    }

    Site in(Mode otherMode) {
        return new Site(body, line, otherMode, suppressed, caller);
    }

    Site suppressedIf(boolean condition) {
        return new Site(body, line, mode, suppressed || condition, caller);
    }

    List<StackTraceElement> chain() {
        List<StackTraceElement> chain = new ArrayList<>();
        for (Site site = this; site != null; site = site.caller) {
            if (!site.body.has(AccessFlag.BRIDGE)) {
                chain.add(site.body.frame(site.line));
            }
        }
        return chain;
    }
}

package dev.weir.engine.session;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.protocol.streams.ForkPoint;
import dev.weir.protocol.streams.Runs;

/** Where a forked session came from: the path of the source slot, and the settled point. */
public record Provenance(String sourcePath, ForkPoint point) {
    static void write(Out out, Provenance fork) {
        out.text(fork.sourcePath)
                .number(fork.point.anchor())
                .number(fork.point.subOffset())
                .fixed(fork.point.anchorOffset().run());
    }

    static Provenance read(In in) {
        // Format 1 ends before the run.
        return new Provenance(
                in.text(), new ForkPoint(in.number(), in.number(), in.hasMore() ? in.fixed() : Runs.NO_RUN));
    }
}

package dev.weir.engine.stream;

import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Table;

/** Names a stream for good: no other stream ever has the same id. */
public record StreamId(Owner owner, StreamRef ref) {
    public Out key(Table table) {
        return table.key(owner).fixed(ref.invocation()).number(ref.index());
    }

    @Override
    public String toString() {
        return owner + "-" + ref.invocation() + "-" + ref.index();
    }
}

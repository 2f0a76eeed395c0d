package dev.weir.engine.session;

import dev.weir.engine.access.Address;
import dev.weir.engine.access.Lease;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.journal.ErasureRequest;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.stream.Stream;
import dev.weir.schema.agent.Slot;
import org.jspecify.annotations.Nullable;

/** A slot of a session. */
public record SlotAddress(SessionName session, Slot slot, String contentType) implements Address {
    @Override
    public Owner home() {
        return session.agent().owner();
    }

    @Override
    public Located locate(LoadedPartition loaded) {
        Session own = Session.require(loaded, session);
        Located found = in(own);
        if (found.stream().head().deleted()) {
            own.requireKept();
            throw new Refusal(Refusal.Reason.GONE, "The stream was deleted. Start a new session.");
        }
        return found;
    }

    Located in(Session found) {
        return new Found(found, found.slot(slot.index()), contentType);
    }

    private record Found(Session session, Stream stream, String contentType) implements Located {
        @Override
        public @Nullable Lease lease() {
            return session.record().lease();
        }

        @Override
        public void replaceLease(Lease next) {
            var _ = session.withLease(next);
        }

        @Override
        public boolean hasLiveReaders() {
            return session.hasLiveReaders();
        }

        @Override
        public void used() {
            session.used();
        }

        @Override
        public void requireRoom() {
            session.loaded().agents().admit(stream.id().owner(), false);
            session.loaded().agents().admitItems(stream.id().owner());
        }

        @Override
        public void changed() {
            session.loaded().agents().streamChanged(stream);
        }

        @Override
        public void delete() {
            boolean wasOpen = stream.isOpen();
            stream.delete();
            new ErasureRequest(session.owner(), session.record().invocation(), false)
                    .makeLocked(session.loaded().alarms());
            if (wasOpen) {
                changed();
            }
        }
    }
}

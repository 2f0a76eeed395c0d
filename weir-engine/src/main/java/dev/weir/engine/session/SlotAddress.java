package dev.weir.engine.session;

import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.node.Resident;
import dev.weir.engine.stream.Stream;
import dev.weir.schema.agent.Slot;

/** A slot of a session. */
public final class SlotAddress extends Address {
    private final SessionName session;
    private final int index;
    private final String contentType;

    public SlotAddress(SessionName session, Slot slot, String contentType) {
        this.session = session;
        this.index = slot.index();
        this.contentType = contentType;
    }

    @Override
    Owner home() {
        return session.owner();
    }

    @Override
    Located locate(Resident resident) {
        SessionRecord record = Sessions.require(resident, session);
        if (!record.slots().contains(index)) {
            throw new Refusal(Refusal.Reason.NOT_FOUND, "The session is older than this slot. Start a new session.");
        }
        Stream stream = resident.streams().get(record.stream(session.owner(), index));
        if (stream.head().deleted()) {
            throw new Refusal(Refusal.Reason.GONE, "The stream was deleted. Start a new session.");
        }
        return new Located(stream, contentType);
    }

    @Override
    void changed(Resident resident, Stream stream) {
        resident.agents().streamChanged(stream);
    }
}

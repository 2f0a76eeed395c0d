package dev.weir.engine.retention;

import dev.weir.engine.access.Lease;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Scans;
import dev.weir.engine.core.Table;
import dev.weir.engine.inspect.AgentView;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.ErasureRequest;
import dev.weir.engine.journal.JournalPage;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.store.Store;
import dev.weir.store.StoreDamagedException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the deleted slots and expired sessions of an agent from format 1, which erased neither. It blocks. */
final class Format1Leftovers {
    private Format1Leftovers() {}

    static Set<ErasureRequest> of(Store store, Owner owner, long nowMillis) {
        Set<ErasureRequest> requests = new LinkedHashSet<>();
        Map<List<String>, Long> sessions = new HashMap<>();
        try {
            Scans.forEach(store, Table.HEADS.key(owner).toKey(), stored -> {
                StreamRef ref = StreamId.readKey(new In(stored.key(), Table.PREFIX_BYTES))
                        .ref();
                if (!ref.isOfOperation()
                        && StreamHead.CODEC.decode(stored.value()).deleted()) {
                    requests.add(new ErasureRequest(owner, ref.invocation(), false));
                }
            });
            new AgentView(store, owner).forEachNamed(named -> {
                long call = named.record().invocation();
                Lease lease = named.record().lease();
                sessions.put(List.of(named.method(), named.id()), call);
                if (lease != null && !lease.followed() && lease.deadlineMillis() <= nowMillis) {
                    requests.add(new ErasureRequest(owner, call, true));
                }
            });
            if (!sessions.isEmpty()) {
                JournalPage.forEach(store, owner, 0, page -> {
                    for (Entry entry : page.entries()) {
                        if (entry instanceof Entry.Invoked call && wasReplaced(store, owner, call, sessions)) {
                            requests.add(new ErasureRequest(owner, call.invocation(), true));
                        }
                    }
                });
            }
        } catch (StoreDamagedException _) {
            // Its load reports the damage, and deleting the agent erases the rest.
        }
        return requests;
    }

    /** The id of a session is used again only after its expiry, and then only the journal tells of the first. */
    private static boolean wasReplaced(Store store, Owner owner, Entry.Invoked call, Map<List<String>, Long> sessions) {
        String id = call.cause().session();
        return id != null
                && sessions.getOrDefault(List.of(call.method(), id), 0L) > call.invocation()
                && store.get(Table.ATTACHMENTS
                                .key(owner)
                                .fixed(call.invocation())
                                .toArray())
                        == null;
    }
}

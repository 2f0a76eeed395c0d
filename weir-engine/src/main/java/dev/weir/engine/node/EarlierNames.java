package dev.weir.engine.node;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Digests;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.StoredNames;
import dev.weir.store.Store;
import dev.weir.store.StoreDamagedException;
import dev.weir.store.StoreException;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a store's {@link NameSurvey}. It is written once, before the first engine of format 2 starts, and never changes:
 * so every node and every revision finds the same owner for an id. Its methods block.
 */
public final class EarlierNames {
    private static final Logger LOG = LoggerFactory.getLogger(EarlierNames.class);
    private static final String INDEX = "earlier-names";
    private static final int PART_BYTES = 1 << 20;

    /** Parts are named by their digests, so nodes that race overwrite nothing, and one index wins. */
    private static final Codec<List<String>> PARTS =
            new Codec<>((out, parts) -> out.list(parts, Out::text), in -> in.list(In::text));

    private EarlierNames() {}

    /** Takes the survey unless the store has it, and then does as {@link #apply}. It precedes the engine's start. */
    public static void settle(Store store, List<AgentType> current) {
        if (MetadataStore.get(store, INDEX) == null) {
            byte[] survey = NameSurvey.CODEC.encode(NameSurvey.take(store, current));
            try {
                write(store, survey);
            } catch (StoreDamagedException e) {
                throw e;
            } catch (StoreException e) {
                // A full disk still serves reads, and until the survey is written the records say the same.
                LOG.warn("The list of agents' earlier names is left for the next start. {}", e.getMessage());
            }
        }
        apply(store, current);
    }

    /** Has types find their agents under the names that this store has for them. */
    public static void apply(Store store, List<AgentType> all) {
        List<AgentType> types =
                all.stream().filter(type -> type.schema().hasCasesInId()).toList();
        if (!types.isEmpty()) {
            NameSurvey stored = read(store);
            NameSurvey survey = stored == null ? NameSurvey.take(store, types) : stored;
            types.forEach(type -> apply(survey, type));
        }
    }

    private static void apply(NameSurvey survey, AgentType type) {
        Map<String, List<String>> order = survey.orders().stream()
                .filter(place -> place.type().equals(type.qualifiedName()))
                .collect(Collectors.toMap(NameSurvey.Order::path, NameSurvey.Order::cases));
        Set<String> irregular = new HashSet<>();
        Map<String, String> aliases = new HashMap<>();
        Map<String, String> ids = new HashMap<>();
        for (NameSurvey.Alias alias : survey.irregular()) {
            if (alias.name().startsWith(type.qualifiedName() + "(")) {
                irregular.add(alias.name());
                String id = NameSurvey.positionalId(type, alias.id());
                if (id != null) {
                    ids.put(alias.name(), id);
                    aliases.putIfAbsent(type.schema().displayIdOf(id), alias.name());
                }
            }
        }
        type.useNames(new StoredNames(type, order, survey.regular(), irregular, aliases));
        long unreachable = irregular.stream()
                .filter(name ->
                        !ids.containsKey(name) || !type.agentName(ids.get(name)).equals(name))
                .count();
        if (unreachable > 0) {
            LOG.warn(
                    "Format 1 left {} agents of {} whose id no longer fits the type, or is another agent's too. No call"
                            + " reaches them. 'weir agent list --format json' shows those that have not been deleted",
                    unreachable,
                    type.qualifiedName());
        }
    }

    private static void write(Store store, byte[] survey) {
        List<String> parts = new ArrayList<>();
        for (int at = 0; at < survey.length; at += PART_BYTES) {
            byte[] part = Arrays.copyOfRange(survey, at, Math.min(survey.length, at + PART_BYTES));
            parts.add(INDEX + "/" + HexFormat.of().formatHex(Digests.sha256(part)));
            MetadataStore.putIfAbsent(store, parts.getLast(), part);
        }
        MetadataStore.putIfAbsent(store, INDEX, PARTS.encode(parts));
    }

    private static @Nullable NameSurvey read(Store store) {
        byte[] index = MetadataStore.get(store, INDEX);
        if (index == null) {
            return null;
        }
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        for (String name : PARTS.decode(index)) {
            byte[] part = MetadataStore.get(store, name);
            if (part == null) {
                throw In.damaged("a part of the list of agents' earlier names is missing");
            }
            whole.writeBytes(part);
        }
        return NameSurvey.CODEC.decode(whole.toByteArray());
    }
}

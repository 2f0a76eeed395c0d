package dev.weir.engine.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Scans;
import dev.weir.engine.core.Table;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.schema.CaseSpelling;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.agent.Parameters;
import dev.weir.schema.agent.PositionalNames;
import dev.weir.store.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The positional names that format 1 gave to agents, and what it takes to find each from an id.
 *
 * @param orders those of the code that was current at the survey
 * @param regular the hashes of the names that this code spells the same. So an id does not outlast its agent here.
 * @param irregular the others: their cases had moved by then, or their type was not at hand
 */
record NameSurvey(List<Order> orders, Set<Owner> regular, List<Alias> irregular) {
    static final Codec<NameSurvey> CODEC = new Codec<>(
            (out, survey) -> out.list(
                            survey.orders,
                            (o, order) -> o.text(order.type).text(order.path).list(order.cases, Out::text))
                    .list(List.copyOf(survey.regular), Owner::write)
                    .list(survey.irregular, (o, alias) -> o.text(alias.name).bytes(alias.id)),
            in -> new NameSurvey(
                    in.list(i -> new Order(i.text(), i.text(), i.list(In::text))),
                    new HashSet<>(in.list(Owner::read)),
                    in.list(i -> new Alias(i.text(), i.bytes()))));

    /** The cases at one place in the id of a type. */
    record Order(String type, String path, List<String> cases) {}

    /** A name with the plain JSON of its id. */
    record Alias(String name, byte[] id) {}

    /** Reads every agent's record and every scheduled call, and runs the code that checks ids. Blocks. */
    static NameSurvey take(Store store, List<AgentType> current) {
        NameSurvey survey = new NameSurvey(new ArrayList<>(), new HashSet<>(), new ArrayList<>());
        if (store.scan(new byte[0], new byte[] {-1, -1}, 1, 1).isEmpty()) {
            return survey;
        }
        Map<String, AgentType> types = new HashMap<>();
        for (AgentType type : current) {
            types.put(type.qualifiedName(), type);
            CaseSpelling.orderOf(type.schema().id().row())
                    .forEach((path, cases) -> survey.orders.add(new Order(type.qualifiedName(), path, cases)));
        }
        Map<String, Alias> irregular = new TreeMap<>();
        for (Table table : List.of(Table.AGENTS, Table.SCHEDULED_CALLS)) {
            for (int partition = 0; partition < Partition.COUNT; partition++) {
                Scans.forEach(store, table.key(partition).toKey(), entry -> {
                    AgentRecord agent =
                            table == Table.AGENTS ? AgentRecord.CODEC.decode(entry.value()) : calledBy(entry);
                    if (agent != null && agent.hasPositionalName()) {
                        boolean itself = table == Table.AGENTS && agent.phantom() == null && !agent.isForkOfSession();
                        survey.note(agent, itself, types.get(agent.type()), irregular);
                    }
                });
            }
        }
        survey.irregular.addAll(irregular.values());
        return survey;
    }

    /** A name gets one id. Where its records differ, the agent itself counts before its phantoms, forks and calls. */
    private void note(AgentRecord agent, boolean itself, @Nullable AgentType type, Map<String, Alias> others) {
        String name = agent.plainName();
        Owner hash = Owner.named(name);
        if (itself || !(regular.contains(hash) || others.containsKey(name))) {
            regular.remove(hash);
            others.remove(name);
            String id = type == null ? null : positionalId(type, agent.id());
            if (id != null && name.endsWith("/" + id)) {
                regular.add(hash);
            } else {
                others.put(name, new Alias(name, agent.id()));
            }
        }
    }

    /** The agent of a scheduled call need not exist yet. Returns null for the booking that precedes a call's content. */
    static @Nullable AgentRecord calledBy(Store.Entry scheduled) {
        In key = new In(scheduled.key(), Table.PREFIX_BYTES);
        var _ = Owner.read(key);
        key.optional(In::text);
        key.text();
        return key.hasMore() ? AgentRecord.CODEC.decode(new In(scheduled.value()).bytes()) : null;
    }

    /** Returns null if the JSON does not fit the type. Its fields go by position, as they do in every name. */
    static @Nullable String positionalId(AgentType type, byte[] id) {
        Parameters fields = type.schema().id();
        List<String> values = PositionalNames.valuesOf(id);
        if (values.size() != fields.list().size()) {
            return null;
        }
        String json = IntStream.range(0, values.size())
                .mapToObj(i -> '"' + fields.list().get(i).name() + "\":" + values.get(i))
                .collect(Collectors.joining(",", "{", "}"));
        try {
            return type.schema().positionalId(fields.decode(json.getBytes(UTF_8)));
        } catch (InvalidValueException _) {
            return null;
        }
    }
}

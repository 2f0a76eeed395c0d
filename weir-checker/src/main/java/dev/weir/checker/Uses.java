package dev.weir.checker;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Where each value ends up: in a log or a metric, or somewhere that a replay depends on. The nodes are the flows of
 * steps, parameters and fields. It answers questions only once it is settled.
 */
final class Uses {
    private final Map<Object, List<Object>> sources = new HashMap<>();
    private final Set<Object> logged = new HashSet<>();
    private final Set<Object> needed = new HashSet<>();
    private final List<Runnable> decisions = new ArrayList<>();

    /** The node for whether, how often and in which order a step, a lambda or a method runs. */
    record Running(Object code) {}

    /** Notes that one node has an influence on another. */
    void passes(Object from, Object to) {
        sources.computeIfAbsent(to, _ -> new ArrayList<>(2)).add(from);
    }

    void passAll(List<Flow> from, Object to) {
        from.forEach(value -> passes(value, to));
    }

    void logs(Object node) {
        logged.add(node);
    }

    /** Notes that a node goes where it is not followed, so that anything may depend on it. */
    void needs(Object node) {
        needed.add(node);
    }

    /** Puts off a decision until all that a flow may hold is known. */
    void later(Runnable decision) {
        decisions.add(decision);
    }

    void settle() {
        decisions.forEach(Runnable::run);
        addSources(logged);
        addSources(needed);
    }

    boolean isNeeded(Object node) {
        return needed.contains(node);
    }

    boolean isOnlyLogged(Object node) {
        return logged.contains(node) && !isNeeded(node);
    }

    private void addSources(Set<Object> nodes) {
        Deque<Object> pending = new ArrayDeque<>(nodes);
        while (!pending.isEmpty()) {
            sources.getOrDefault(pending.pop(), List.of()).stream()
                    .filter(nodes::add)
                    .forEach(pending::push);
        }
    }
}

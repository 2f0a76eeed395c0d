package dev.weir.server.routes;

import dev.weir.server.routes.PathTemplate.Segment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Targets by path segment. A search visits no node twice, and goes no deeper than the longest template. */
final class RouteTrie {
    private final Map<String, RouteTrie> literals = new HashMap<>();
    private final List<Target> targets = new ArrayList<>();
    private @Nullable RouteTrie variable;

    void add(Target target) {
        RouteTrie node = this;
        for (Segment segment : target.template().segments()) {
            node = node.child(segment);
        }
        node.targets.add(target);
    }

    private RouteTrie child(Segment segment) {
        if (!segment.variable()) {
            return literals.computeIfAbsent(segment.text(), _ -> new RouteTrie());
        }
        if (variable == null) {
            variable = new RouteTrie();
        }
        return variable;
    }

    /** Offers each target that fits the path, literals before variables, and returns the first that is accepted. */
    @Nullable
    Target find(List<String> path, Predicate<Target> accept) {
        return find(path, 0, accept);
    }

    private @Nullable Target find(List<String> path, int depth, Predicate<Target> accept) {
        if (depth == path.size()) {
            for (Target target : targets) {
                if (accept.test(target)) {
                    return target;
                }
            }
            return null;
        }
        RouteTrie literal = literals.get(path.get(depth));
        Target found = literal == null ? null : literal.find(path, depth + 1, accept);
        return found != null || variable == null ? found : variable.find(path, depth + 1, accept);
    }
}

package dev.weir.server.routes;

import dev.weir.schema.agent.DefinitionException;
import dev.weir.server.routes.PathTemplate.Segment;
import java.util.List;

/** Refuses routes that want the same URLs. Other overlaps are settled per request, where a literal beats a variable. */
final class Clashes {
    private Clashes() {}

    static void check(List<Target> targets) {
        for (int i = 0; i < targets.size(); i++) {
            Target target = targets.get(i);
            checkNotReserved(target);
            for (Target earlier : targets.subList(0, i)) {
                if (earlier.route() != target.route() && clash(earlier, target)) {
                    throw new DefinitionException(
                            target.route().method().javaMethod(),
                            name(target) + " clashes with " + name(earlier) + " of "
                                    + earlier.route().methodName() + "; change one of the paths or mounts");
                }
            }
        }
    }

    /** Returns whether the server keeps a path for itself. */
    static boolean isReserved(List<String> path) {
        return path.size() == 1
                ? path.getFirst().equals("openapi.yaml")
                : path.size() > 1 && path.get(0).equals("v1") && path.get(1).equals("stream");
    }

    private static void checkNotReserved(Target target) {
        List<String> literals = target.template().segments().stream()
                .map(segment -> segment.variable() ? "" : segment.text())
                .toList();
        if (isReserved(literals)) {
            throw new DefinitionException(
                    target.route().method().javaMethod(),
                    name(target) + " is reserved: the server keeps /v1/stream/... and /openapi.yaml for itself;"
                            + " change the path or the mount");
        }
    }

    private static boolean clash(Target a, Target b) {
        if (a.template().size() != b.template().size()
                || !(a.answers(b.route().httpMethod()) || b.answers(a.route().httpMethod()))) {
            return false;
        }
        int firstDifference = -1;
        for (int i = a.template().size() - 1; i >= 0; i--) {
            Segment left = a.template().segments().get(i);
            Segment right = b.template().segments().get(i);
            if (left.variable() != right.variable()) {
                firstDifference = i;
            } else if (!left.variable() && !left.text().equals(right.text())) {
                return false;
            }
        }
        return firstDifference < 0 || losesAnIdAt(a, firstDifference) || losesAnIdAt(b, firstDifference);
    }

    /** Clients pick the ids of sessions and forks freely, so another route's literal must not take one away. */
    private static boolean losesAnIdAt(Target target, int position) {
        return position >= target.route().template().size()
                && target.template().segments().get(position).variable();
    }

    private static String name(Target target) {
        return (target.route().streaming() ? "the stream URL" : target.route().httpMethod()) + " " + target.template();
    }
}

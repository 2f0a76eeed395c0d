package dev.weir.server.deploy;

import dev.weir.engine.execution.AgentType;
import dev.weir.schema.change.AgentChanges;
import dev.weir.schema.change.Change;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says what a switch from one revision to another changes. It names values of the configuration, and shows none. */
final class Differences {

    private final List<Change> changes = new ArrayList<>();

    private Differences() {}

    static List<Change> between(@Nullable Revision before, Revision after, Set<String> changedSecrets) {
        Differences found = new Differences();
        found.types(before, after);
        found.sets(before == null ? Set.of() : routesOf(before), routesOf(after), "The endpoint ");
        if (before != null) {
            found.files(before.bundle, after.bundle);
            after.bundle
                    .config()
                    .forEach((type, json) ->
                            found.config(type, before.bundle.config().get(type), json));
            changedSecrets.forEach(name -> found.add(false, "The secret " + name + " changes"));
        }
        return found.changes.stream()
                .distinct()
                .sorted(Comparator.comparing(change -> !change.breaking()))
                .toList();
    }

    private void types(@Nullable Revision before, Revision after) {
        sets(
                before == null ? Set.of() : new TreeSet<>(before.application.agentTypes()),
                new TreeSet<>(after.application.agentTypes()),
                "The agent type ");
        for (AgentType now : after.types()) {
            AgentType old = before == null ? null : before.type(now.qualifiedName());
            if (old != null) {
                changes.addAll(AgentChanges.between(old.schema(), now.schema()));
                changes.addAll(now.code().fields().changesSince(old.code().fields()));
            }
        }
    }

    private static Set<String> routesOf(Revision revision) {
        return revision.application.routes().stream()
                .map(route -> route.describe() + " on "
                        + revision.bundle.domains().get(route.agent().name()) + (route.auth() ? ", with auth," : ""))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private void sets(Set<String> before, Set<String> after, String what) {
        before.stream().filter(name -> !after.contains(name)).forEach(name -> add(true, what + name + " is removed"));
        after.stream().filter(name -> !before.contains(name)).forEach(name -> add(false, what + name + " is added"));
    }

    private void files(Bundle before, Bundle after) {
        if (!before.classes().equals(after.classes())) {
            add(false, "The code changes");
        }
        after.classPath().stream()
                .filter(archive -> !before.classPath().contains(archive))
                .forEach(archive -> add(false, "The class path has a new " + archive.name()));
        Set<String> names = after.classPath().stream().map(Bundle.Archive::name).collect(Collectors.toSet());
        before.classPath().stream()
                .filter(archive -> !names.contains(archive.name()))
                .forEach(archive -> add(false, "The class path loses " + archive.name()));
    }

    private void config(String type, @Nullable String before, String after) {
        JsonObject old = before == null ? new JsonObject() : new JsonObject(before);
        new JsonObject(after)
                .stream()
                        .filter(value -> !Objects.equals(value.getValue(), old.getValue(value.getKey())))
                        .forEach(value -> add(false, "The setting " + value.getKey() + " of " + type + " changes"));
    }

    private void add(boolean breaking, String text) {
        changes.add(new Change(breaking, text));
    }
}

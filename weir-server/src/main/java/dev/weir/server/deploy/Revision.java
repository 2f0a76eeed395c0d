package dev.weir.server.deploy;

import dev.weir.engine.execution.AgentType;
import dev.weir.server.Application;
import dev.weir.server.http.Site;
import dev.weir.server.routes.RouteTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The loaded code of one revision. Its agent types refer to it, so it is unloaded once nothing runs on it. */
final class Revision implements AgentType.Revision {

    final Bundle bundle;
    final Application application;

    private final long number;
    private final Map<String, AgentType> types = new TreeMap<>();
    private @Nullable Site wholeSite;

    Revision(long number, Bundle bundle, Application application) {
        this.number = number;
        this.bundle = bundle;
        this.application = application;
        application.types().forEach(type -> types.put(type.qualifiedName(), type.withRevision(this)));
    }

    @Override
    public long number() {
        return number;
    }

    List<AgentType> types() {
        return List.copyOf(types.values());
    }

    @Nullable
    AgentType type(String qualifiedName) {
        return types.get(qualifiedName);
    }

    /** Returns the site of the agent types whose domains pass a test. */
    Site site(Predicate<String> domains, Site.@Nullable Earlier earlier) {
        List<AgentType> served = types.values().stream()
                .filter(type -> Optional.ofNullable(
                                bundle.domains().get(type.schema().name()))
                        .filter(domains)
                        .isPresent())
                .toList();
        return new Site(
                bundle.application(),
                RouteTable.of(served.stream().map(AgentType::schema).toList()),
                served,
                earlier);
    }

    /** Returns the site on which this revision's sessions go on once it is no longer the current one. */
    synchronized Site siteOfSessions() {
        wholeSite = wholeSite == null ? site(_ -> true, null) : wholeSite;
        return wholeSite;
    }
}

package dev.weir.server.deploy;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.node.MetadataStore;
import dev.weir.server.SecretRules;
import dev.weir.server.http.Site;
import dev.weir.server.http.Sites;
import dev.weir.server.routes.Route;
import dev.weir.server.vault.Vault;
import dev.weir.store.Store;
import dev.weir.store.StoreDamagedException;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The applications of a node, as the engine and the transports see them. A deploy replaces one immutable view. */
public final class Deployments implements Catalog, Sites {

    private static final Logger LOG = LoggerFactory.getLogger(Deployments.class);
    private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]", "::1");

    final Parts parts;
    final Revisions revisions;
    final Store store;

    private final Vault vault;
    private volatile View view = new View(-1, new TreeMap<>(), Map.of(), Map.of(), Map.of());

    /** An application whose current revision cannot be loaded is deployed and not running. */
    private record View(
            long version,
            SortedMap<String, Deployed> deployed,
            Map<String, Revision> running,
            Map<String, AgentType> types,
            Map<String, Site> sites) {}

    /** Loads the current revision of every stored application. {@code folder} is for unpacked code, and is emptied. */
    public Deployments(Store store, Vault vault, CodeLoader loader, Path folder) throws IOException {
        parts = new Parts(store, folder);
        revisions = new Revisions(store, parts, loader, this::secretsOf);
        this.store = store;
        this.vault = vault;
        refresh();
    }

    public Vault vault() {
        return vault;
    }

    private Map<String, String> secretsOf(String place) {
        return view.deployed.getOrDefault(place, Deployed.NOTHING).secrets();
    }

    /** Takes up what another node has deployed, or a deploy that seemed to fail, and returns the shelf's version. Blocks. */
    public long refresh() {
        // Read first, so that the view is at least as new as its version says.
        long version = MetadataStore.version(store);
        if (version > view.version) {
            load(version);
        }
        return version;
    }

    private synchronized void load(long version) {
        if (version <= view.version) {
            return;
        }
        SortedMap<String, Deployed> deployed = Deployed.readAll(store, vault);
        Map<String, Revision> running = new TreeMap<>(view.running);
        deployed.forEach((place, each) -> {
            if (!each.equals(view.deployed.get(place))) {
                running.remove(place);
                RevisionRecord record = requireNonNull(each.revision(each.current()));
                try {
                    Revision revision = revisions.load(record.number(), record.bundle(), each.secrets(), false);
                    revisions.remember(record, revision);
                    running.put(place, revision);
                    revision.types()
                            .forEach(type -> SecretRules.problemWith(type)
                                    .ifPresent(problem -> LOG.warn(
                                            "{} {} The next deploy asks for that", type.qualifiedName(), problem)));
                } catch (Revisions.SecretsLost e) {
                    LOG.error("{} is not served, and its agents wait. {}", place, e.getMessage());
                } catch (RuntimeException | LinkageError e) {
                    if (e instanceof UncheckedIOException
                            || (e instanceof StoreException && !(e instanceof StoreDamagedException))) {
                        throw e;
                    }
                    LOG.error(
                            "Revision {} of {} cannot be loaded, so it is not served. Deploy it again",
                            each.current(),
                            place,
                            e);
                }
            }
        });
        view = viewOf(version, deployed, running);
    }

    private View viewOf(long version, SortedMap<String, Deployed> deployed, Map<String, Revision> running) {
        Map<String, AgentType> types = new TreeMap<>();
        Map<String, Site> sites = new HashMap<>();
        running.forEach((place, revision) -> {
            revision.types().forEach(type -> types.put(type.qualifiedName(), type));
            Site.Earlier earlier = EarlierSites.of(requireNonNull(deployed.get(place)), revisions);
            revision.bundle
                    .domains()
                    .values()
                    .forEach(host -> sites.computeIfAbsent(host, _ -> revision.site(host::equals, earlier)));
            if (deployed.size() == 1) {
                Site whole = revision.site(_ -> true, earlier);
                LOOPBACK.forEach(host -> sites.put(host, whole));
            }
        });
        return new View(version, deployed, running, types, sites);
    }

    /** Blocks until the switch is durable, and only then lets anything see it. Returns false if {@code version} is not the latest. */
    boolean switchTo(long version, Deployed next, Revision revision, MetadataStore metadata) {
        View before = view;
        SortedMap<String, Deployed> deployed = new TreeMap<>(before.deployed);
        Map<String, Revision> running = new TreeMap<>(before.running);
        deployed.put(revision.bundle.place(), next);
        running.put(revision.bundle.place(), revision);
        View switched = viewOf(version + 1, deployed, running);
        RevisionRecord record = requireNonNull(next.revision(next.current()));
        Map<String, byte[]> values = Map.ofEntries(
                record.toStored(),
                Deployed.toStored(deployed),
                vault.withSecrets(revision.bundle.place(), next.secrets()));
        if (!metadata.publish(version, values).join()) {
            return false;
        }
        synchronized (this) {
            if (view.version < switched.version) {
                revisions.remember(record, revision);
                view = switched;
            }
        }
        return true;
    }

    SortedMap<String, Deployed> deployed() {
        return view.deployed;
    }

    @Nullable
    Revision running(String place) {
        return view.running.get(place);
    }

    /** Returns the current types of all applications, sorted by their qualified names. */
    public List<AgentType> types() {
        return List.copyOf(view.types.values());
    }

    public List<Route> routes() {
        return view.running.values().stream()
                .flatMap(revision -> revision.application.routes().stream())
                .toList();
    }

    /** Returns a line for each application. */
    public List<String> describe() {
        return view.deployed.entrySet().stream()
                .map(each -> each.getKey() + ", " + each.getValue())
                .toList();
    }

    /** Lets revisions be unloaded that nothing has asked for since the last call. */
    public void releaseUnused() {
        revisions.release();
    }

    @Override
    public long version() {
        return view.version;
    }

    @Override
    public @Nullable AgentType current(String qualifiedName) {
        return view.types.get(qualifiedName);
    }

    @Override
    public @Nullable AgentType at(String qualifiedName, long revision) {
        String place = qualifiedName.substring(0, qualifiedName.lastIndexOf('/'));
        if (revision
                > view.deployed
                        .getOrDefault(place, Deployed.NOTHING)
                        .revisions()
                        .size()) {
            // Another node has been quicker to take up a deploy.
            refresh();
        }
        Deployed deployed = view.deployed.get(place);
        RevisionRecord record = deployed == null ? null : deployed.revision(revision);
        if (deployed == null || record == null) {
            return current(qualifiedName);
        }
        try {
            return revisions.get(record, deployed.secrets()).type(qualifiedName);
        } catch (StoreException | UncheckedIOException mayPass) {
            throw mayPass;
        } catch (RuntimeException | LinkageError e) {
            LOG.error(
                    "Revision {} of {} cannot be loaded, so the current one has to replay its agents",
                    revision,
                    qualifiedName,
                    e);
            return current(qualifiedName);
        }
    }

    @Override
    public @Nullable Site at(String host) {
        return view.sites.get(host.toLowerCase(Locale.ROOT));
    }
}

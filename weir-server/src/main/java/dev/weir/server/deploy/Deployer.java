package dev.weir.server.deploy;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Refusal;
import dev.weir.engine.node.MetadataStore;
import dev.weir.engine.node.Orphans;
import dev.weir.schema.change.Change;
import dev.weir.server.Application;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Plans and makes the switches between revisions. Its methods block. */
final class Deployer {

    private final Deployments deployments;
    private final MetadataStore metadata;
    private final boolean checksJwts;

    /** A switch that has been loaded and checked. {@code before} is the state that it starts from. */
    record Proposal(
            Deployed before,
            RevisionRecord record,
            Revision revision,
            SortedMap<String, String> secrets,
            List<Change> changes) {
        boolean changesNothing() {
            return record.number() == before.current();
        }

        @Override
        public String toString() {
            return "revision " + record.number();
        }
    }

    Deployer(Deployments deployments, MetadataStore metadata, boolean checksJwts) {
        this.deployments = deployments;
        this.metadata = metadata;
        this.checksJwts = checksJwts;
    }

    Proposal proposeDeploy(Bundle bundle, Map<String, String> given) {
        Deployed before = deployments.deployed().getOrDefault(bundle.place(), Deployed.NOTHING);
        Revision running = deployments.running(bundle.place());
        SortedMap<String, String> secrets = new TreeMap<>(before.secrets());
        secrets.putAll(given);
        Set<String> changedSecrets = new TreeSet<>(given.keySet());
        changedSecrets.removeIf(
                name -> Objects.equals(given.get(name), before.secrets().get(name)));
        if (running != null && running.bundle.equals(bundle) && changedSecrets.isEmpty()) {
            return new Proposal(before, requireNonNull(before.revision(before.current())), running, secrets, List.of());
        }
        long number = before.revisions().size() + 1L;
        Revision revision = deployments.revisions.load(number, bundle, secrets, true);
        requireServable(revision);
        List<Change> changes = new ArrayList<>(Differences.between(running, revision, changedSecrets));
        if (before.current() == 0 && deployments.deployed().size() == 1) {
            changes.addFirst(new Change(
                    true,
                    deployments.deployed().firstKey()
                            + " is no longer served at localhost and 127.0.0.1, only at its own domains"));
        }
        return new Proposal(
                before,
                RevisionRecord.of(number, before.current(), bundle, revision.application),
                revision,
                secrets,
                changes);
    }

    /** @param number null for the revision that the current one replaced */
    Proposal proposeRollback(String place, @Nullable Long number) {
        Deployed before = deployments.deployed().get(place);
        if (before == null) {
            throw new Refusal(
                    Refusal.Reason.NOT_FOUND,
                    place + " is not deployed on this server. Check the application and the environment.");
        }
        RevisionRecord record = before.revision(
                number != null
                        ? number
                        : requireNonNull(before.revision(before.current())).replaced());
        if (record == null) {
            throw new Refusal(
                    Refusal.Reason.NOT_FOUND,
                    place
                            + (number == null
                                    ? " has no revision before 1, its current one."
                                    : " has the revisions 1 to "
                                            + before.revisions().size() + ". Choose one of those."));
        }
        Revision revision = deployments.revisions.load(record.number(), record.bundle(), before.secrets(), false);
        requireServable(revision);
        return new Proposal(
                before,
                record,
                revision,
                before.secrets(),
                Differences.between(deployments.running(place), revision, Set.of()));
    }

    private void requireServable(Revision revision) {
        if (!checksJwts) {
            Application.problemWithoutJwts(revision.application.routes()).ifPresent(problem -> {
                throw new IllegalArgumentException(problem);
            });
        }
        deployments.deployed().forEach((place, other) -> {
            Collection<String> taken = requireNonNull(other.revision(other.current()))
                    .bundle()
                    .domains()
                    .values();
            for (String host : revision.bundle.domains().values()) {
                if (!place.equals(revision.bundle.place()) && taken.contains(host)) {
                    throw new Refusal(
                            Refusal.Reason.CONFLICT,
                            place + " is served at " + host + ". Give this deployment another domain or subdomain.");
                }
            }
        });
    }

    /** Finds the stored agents that calls would no longer reach after a switch. */
    Orphans orphansOf(Proposal proposal) {
        String place = proposal.revision().bundle.place();
        Revision running = deployments.running(place);
        return Orphans.find(
                deployments.store,
                place,
                running == null ? null : running.types(),
                proposal.revision().types());
    }

    static String refusalFor(Orphans orphans) {
        return "Nothing was changed, since no call would reach " + orphans.count() + " stored "
                + (orphans.count() == 1 ? "agent" : "agents") + " any more. Keep the types' names and Ids as they are"
                + " (@AgentDefinition(name = ...) keeps the name of a renamed interface), or delete those agents first."
                + " To leave them behind, add --accept-orphans (over HTTP: \"acceptOrphans\": true).";
    }

    /** @param planned the revision that was current when the user saw what would change */
    synchronized void apply(Proposal proposal, long planned, boolean acceptsOrphans) throws IOException {
        long version = deployments.refresh();
        Deployed now =
                deployments.deployed().getOrDefault(proposal.revision().bundle.place(), Deployed.NOTHING);
        // The repeat of a deploy whose answer was lost finds its own revision.
        if (!now.equals(proposal.before()) || (now.current() != planned && !proposal.changesNothing())) {
            throw overtaken();
        }
        if (proposal.changesNothing()) {
            return;
        }
        requireServable(proposal.revision());
        if (now.revision(proposal.record().number()) == null) {
            deployments.parts.keep(proposal.record().bundle().parts(), metadata);
        }
        // As late as can be, since agents are created all the while.
        Orphans orphans = acceptsOrphans ? Orphans.NONE : orphansOf(proposal);
        if (orphans.count() > 0) {
            throw new Refusal(Refusal.Reason.CONFLICT, refusalFor(orphans));
        }
        if (!deployments.switchTo(
                version, now.switchedTo(proposal.record(), proposal.secrets()), proposal.revision(), metadata)) {
            throw overtaken();
        }
    }

    private static Refusal overtaken() {
        return new Refusal(Refusal.Reason.CONFLICT, "Someone else has deployed meanwhile. Run the command again.");
    }
}

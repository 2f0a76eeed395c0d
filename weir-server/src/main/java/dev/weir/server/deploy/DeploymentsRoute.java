package dev.weir.server.deploy;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.Engine;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.node.MetadataStore;
import dev.weir.engine.node.Orphans;
import dev.weir.server.api.AdminRoute;
import dev.weir.server.api.ApiAccess;
import dev.weir.server.http.Exchange;
import dev.weir.server.http.Exchanges;
import dev.weir.store.StoreException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What {@code weir deploy} and {@code weir rollback} talk to. */
public final class DeploymentsRoute extends AdminRoute {

    private static final String PATH = "/v1/deployments";
    private static final int JSON_BYTES_MAX = 4 << 20;
    /** How long a plain deploy spends on finding the agents that will stay behind. */
    private static final Duration PREVIEW = Duration.ofSeconds(5);

    private final @Nullable Deployments deployments;
    private final @Nullable Deployer deployer;
    private final Outlook outlook;
    private final MetadataStore metadata;
    private final @Nullable Fleet fleet;

    /** @param deployments null on a server whose application is fixed */
    public DeploymentsRoute(
            @Nullable Deployments deployments,
            Engine engine,
            @Nullable Fleet fleet,
            boolean checksJwts,
            ApiAccess access,
            Exchanges exchanges) {
        super(PATH + "(/parts|/missing-parts)?", access, exchanges);
        this.deployments = deployments;
        this.fleet = fleet;
        this.metadata = engine.metadata();
        this.deployer = deployments == null ? null : new Deployer(deployments, engine.metadata(), checksJwts);
        this.outlook = new Outlook(engine.agentIndex());
    }

    @Override
    protected void serve(Exchange exchange) {
        if (deployments == null || deployer == null) {
            throw new Refusal(
                    Refusal.Reason.CONFLICT,
                    "This server runs one application of its own, as 'weir dev' does. Deploy to one that 'weir serve' has started.");
        }
        Parts parts = deployments.parts;
        if (exchange.method().equals("GET") && exchange.path().equals(PATH)) {
            answer(exchange, _ -> list(deployments));
            return;
        }
        exchange.requireMethod("POST");
        exchange.readBody(exchange.path().endsWith("/parts") ? Bundle.PART_BYTES : JSON_BYTES_MAX, () -> {
            byte[] body = exchange.body();
            answer(exchange, wanted -> switch (exchange.path().substring(PATH.length())) {
                case "/parts" -> {
                    parts.receive(body);
                    if (fleet != null) {
                        // The deploy's next request may come to another node.
                        parts.keep(List.of(Bundle.digestOf(body)), metadata);
                    }
                    yield new JsonObject();
                }
                case "/missing-parts" ->
                    JsonObject.of(
                            "parts",
                            read(
                                    body,
                                    json -> Bundle.textsIn(json.getJsonArray("parts")).stream()
                                            .filter(part -> !parts.has(part))
                                            .toList()));
                default -> change(requireNonNull(deployer), read(body, Order::of), wanted);
            });
        });
    }

    /** A deploy if it has a bundle, and otherwise a rollback. It is carried out only if it names the revision that it replaces. */
    private record Order(
            @Nullable Bundle bundle,
            Map<String, String> secrets,
            String place,
            @Nullable Long to,
            boolean check,
            boolean acceptOrphans,
            @Nullable Long replaces) {
        static Order of(JsonObject json) {
            JsonObject bundle = json.getJsonObject("bundle");
            return new Order(
                    bundle == null ? null : Bundle.of(bundle),
                    Bundle.textsIn(json.getJsonObject("secrets", new JsonObject())),
                    json.getString("application") + "/" + json.getString("environment"),
                    json.getLong("to"),
                    json.getBoolean("check", false),
                    json.getBoolean("acceptOrphans", false),
                    json.getLong("replaces"));
        }

        @Override
        public String toString() {
            return place;
        }
    }

    /** The parser's message could quote a secret. */
    private static <T> T read(byte[] body, Function<JsonObject, T> reader) {
        try {
            return reader.apply(new JsonObject(Buffer.buffer(body)));
        } catch (DecodeException | ClassCastException | NullPointerException | IllegalArgumentException _) {
            throw invalid("The request cannot be read. Send it with the weir command of this server's version.");
        }
    }

    private JsonObject change(Deployer deployer, Order order, BooleanSupplier wanted) throws IOException {
        requireNonNull(deployments).refresh();
        Deployer.Proposal proposal;
        try {
            proposal = order.bundle() != null
                    ? deployer.proposeDeploy(order.bundle(), order.secrets())
                    : deployer.proposeRollback(order.place(), order.to());
        } catch (Refusal | StoreException | UncheckedIOException e) {
            throw e;
        } catch (RuntimeException | LinkageError e) {
            throw invalid("The server cannot run this revision: " + (e instanceof LinkageError ? e : e.getMessage()));
        }
        JsonObject answer = JsonObject.of(
                "current", proposal.before().current(),
                "revision", proposal.record().number(),
                "changes",
                        proposal.changes().stream()
                                .map(change -> JsonObject.of("breaking", change.breaking(), "text", change.text()))
                                .toList());
        if (!proposal.changesNothing() && (order.check() || order.replaces() == null)) {
            describe(deployer.orphansOf(proposal), answer);
        }
        if (order.check()) {
            answer.put("agents", outlook.summary(proposal.revision(), wanted));
        } else if (order.replaces() != null) {
            deployer.apply(proposal, order.replaces(), order.acceptOrphans());
            if (fleet != null) {
                fleet.awaitEveryNode(deployments.refresh());
            }
        } else if (!proposal.changesNothing()) {
            long deadlineNanos = System.nanoTime() + PREVIEW.toNanos();
            answer.put(
                    "agents",
                    outlook.summary(
                            proposal.revision(), () -> wanted.getAsBoolean() && System.nanoTime() - deadlineNanos < 0));
        }
        return answer;
    }

    private static void describe(Orphans orphans, JsonObject answer) {
        if (orphans.count() > 0) {
            answer.put(
                    "orphans",
                    JsonObject.of(
                            "count", orphans.count(),
                            "named",
                                    orphans.examples().stream()
                                            .map(each -> JsonObject.of("name", each.name(), "reason", each.reason()))
                                            .toList(),
                            "refusal", Deployer.refusalFor(orphans)));
        }
    }

    private static JsonObject list(Deployments deployments) {
        JsonArray applications = new JsonArray();
        deployments
                .deployed()
                .values()
                .forEach(deployed -> applications.add(JsonObject.of(
                        "application", deployed.revisions().getFirst().bundle().application(),
                        "environment", deployed.revisions().getFirst().bundle().environment(),
                        "current", deployed.current(),
                        "revisions",
                                deployed.revisions().stream()
                                        .map(record -> JsonObject.of(
                                                "revision",
                                                record.number(),
                                                "deployedAt",
                                                record.deployedAt().toString(),
                                                "loaded",
                                                deployments.revisions.isLoaded(record)))
                                        .toList())));
        return JsonObject.of("applications", applications);
    }
}

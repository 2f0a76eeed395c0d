package dev.weir.server;

import dev.weir.engine.agent.Observer;
import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Tracer;
import dev.weir.server.access.Hosts;
import dev.weir.server.access.JwtSettings;
import dev.weir.server.access.TlsFiles;
import dev.weir.server.http.HttpLimits;
import dev.weir.server.routes.Origins;
import dev.weir.server.vault.StoreKeys;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a server listens and what it allows. Not to be changed once the server has started. */
public final class ServerSettings {
    /** In place of a port that is not to be opened. */
    public static final int OFF = -1;

    private final Limits limits = new Limits();
    private final HttpLimits httpLimits = new HttpLimits();
    private String host = "127.0.0.1";
    private int port = 9006;
    private int apiPort = 9881;
    private boolean plainStreams;
    private List<String> plainStreamOrigins = List.of();
    private List<String> allowedHosts = List.of();
    private Set<String> domains = Set.of();
    private @Nullable JwtSettings jwt;
    private @Nullable TlsFiles tls;
    private @Nullable String adminToken;
    private @Nullable Path clientTokens;
    private boolean developmentToken;
    private StoreKeys storeKeys = StoreKeys.from(System.getenv());
    private @Nullable Cluster cluster;
    private @Nullable String consoleCode;
    private @Nullable Tracer tracer;
    private Observer observer = _ -> {};
    private Consumer<String> onFailure = _ -> {};
    private Duration hangLimit = Duration.ofSeconds(Math.max(1, Integer.getInteger("weir.hang.seconds", 60)));

    public ServerSettings host(String value) {
        host = value;
        return this;
    }

    /** Sets the port of agents' endpoints; 0 picks a free one. */
    public ServerSettings port(int value) {
        port = value;
        return this;
    }

    /** Sets the port of the management API; 0 picks a free one. */
    public ServerSettings apiPort(int value) {
        apiPort = value;
        return this;
    }

    public ServerSettings observer(Observer value) {
        observer = value;
        return this;
    }

    /** Sets who is told why the server has stopped working for good. The heap may be full; it is told again if it throws. */
    public ServerSettings onFailure(Consumer<String> value) {
        onFailure = value;
        return this;
    }

    /** Sets how long a thread that the server depends on may get nothing done. */
    public ServerSettings hangLimit(Duration value) {
        hangLimit = value;
        return this;
    }

    public ServerSettings longPollTimeout(Duration value) {
        httpLimits.longPollTimeout(value);
        return this;
    }

    public ServerSettings inputWaitTimeout(Duration value) {
        limits.inputWaitTimeout(value);
        return this;
    }

    public ServerSettings stepTimeout(Duration value) {
        limits.stepTimeout(value);
        return this;
    }

    public ServerSettings agentIdleTimeout(Duration value) {
        limits.agentIdleTimeout(value);
        return this;
    }

    public ServerSettings stallTimeout(Duration value) {
        httpLimits.stallTimeout(value);
        return this;
    }

    public ServerSettings bodyBytesMax(int value) {
        httpLimits.bodyBytesMax(value);
        return this;
    }

    public ServerSettings readersPerStreamMax(int value) {
        httpLimits.readersPerStreamMax(value);
        return this;
    }

    public ServerSettings readersMax(int value) {
        httpLimits.readersMax(value);
        return this;
    }

    public ServerSettings streamBytesMax(long value) {
        limits.streamBytesMax(value);
        return this;
    }

    public ServerSettings forksPerSourceMax(int value) {
        limits.forksPerSourceMax(value);
        return this;
    }

    public ServerSettings forksPerSecondMax(int value) {
        limits.forksPerSecondMax(value);
        return this;
    }

    public ServerSettings forkHistoryBytesMax(long value) {
        limits.forkHistoryBytesMax(value);
        return this;
    }

    /** Serves plain streams under {@code /v1/stream/}, to anybody who can reach the port. */
    public ServerSettings plainStreams(boolean value) {
        plainStreams = value;
        return this;
    }

    /** Lets the pages of these origins use plain streams; {@code *} stands for all. */
    public ServerSettings plainStreamOrigins(List<String> value) {
        Origins.check(value, IllegalArgumentException::new);
        plainStreamOrigins = List.copyOf(value);
        return this;
    }

    /** Sets more host names that a server on loopback answers to. */
    public ServerSettings allowedHosts(List<String> value) {
        allowedHosts = Hosts.checked(value);
        return this;
    }

    /** Sets the host names of the application, in lower case, for a server that takes no deploys. */
    public ServerSettings domains(Collection<String> value) {
        domains = Set.copyOf(value);
        return this;
    }

    /** Sets which JWTs the routes with auth accept. An application that has such routes does not start without it. */
    public ServerSettings jwt(@Nullable JwtSettings value) {
        jwt = value;
        return this;
    }

    /** Serves both ports over TLS only, or with null in plain text. */
    public ServerSettings tls(@Nullable TlsFiles value) {
        tls = value;
        return this;
    }

    /** Sets the API port's admin token. With null it is random, and kept in the store. */
    public ServerSettings adminToken(@Nullable String value) {
        adminToken = value;
        return this;
    }

    /** Sets the file of the tokens with which services use the API port. */
    public ServerSettings clientTokens(@Nullable Path value) {
        clientTokens = value;
        return this;
    }

    /** Accepts Golem's published development token on the API port, if that listens on loopback. */
    public ServerSettings developmentToken(boolean value) {
        developmentToken = value;
        return this;
    }

    /** Sets what seals the store's secrets and signing keys. */
    public ServerSettings storeKeys(StoreKeys value) {
        storeKeys = value;
        return this;
    }

    public StoreKeys storeKeys() {
        return storeKeys;
    }

    /** Sets the cluster of a server whose store is shared. */
    public ServerSettings cluster(Cluster value) {
        cluster = value;
        return this;
    }

    /** Sets how long the past is kept once it is over; null is for ever. */
    public ServerSettings retention(@Nullable Duration value) {
        limits.retention(value);
        return this;
    }

    public ServerSettings acceptFormat1Changes(boolean value) {
        limits.acceptsFormat1Changes(value);
        return this;
    }

    /** Sets a token that has the admin's rights in requests from this machine, and may therefore stand in a link. */
    public ServerSettings consoleCode(String value) {
        consoleCode = value;
        return this;
    }

    public ServerSettings tracer(@Nullable Tracer value) {
        tracer = value;
        return this;
    }

    @Nullable
    String consoleCode() {
        return consoleCode;
    }

    @Nullable
    Tracer tracer() {
        return tracer;
    }

    @Nullable
    Cluster cluster() {
        return cluster;
    }

    @Nullable
    String adminToken() {
        return adminToken;
    }

    @Nullable
    Path clientTokens() {
        return clientTokens;
    }

    boolean developmentToken() {
        return developmentToken;
    }

    List<String> allowedHosts() {
        return allowedHosts;
    }

    Set<String> domains() {
        return domains;
    }

    List<String> plainStreamOrigins() {
        return plainStreamOrigins;
    }

    @Nullable
    JwtSettings jwt() {
        return jwt;
    }

    @Nullable
    TlsFiles tls() {
        return tls;
    }

    boolean plainStreams() {
        return plainStreams;
    }

    String host() {
        return host;
    }

    int port() {
        return port;
    }

    int apiPort() {
        return apiPort;
    }

    Observer observer() {
        return observer;
    }

    Consumer<String> onFailure() {
        return onFailure;
    }

    Duration hangLimit() {
        return hangLimit;
    }

    Limits limits() {
        return limits;
    }

    HttpLimits httpLimits() {
        return httpLimits;
    }
}

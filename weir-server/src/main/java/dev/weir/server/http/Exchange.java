package dev.weir.server.http;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Elsewhere;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.MemoryBudget;
import dev.weir.protocol.streams.ProtocolException;
import dev.weir.server.routes.RequestException;
import dev.weir.server.routes.RequestValues;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.internal.ContextInternal;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request and its response. Confined to the connection's event loop. */
public final class Exchange implements RequestValues {
    /** Work on a larger body leaves the event loop, where it would hold up every other connection. */
    private static final int INLINE_BYTES_MAX = 64 * 1024;

    private static final int HEADER_CHARS_MAX = 1024;

    private final HttpServerRequest request;
    private final Context context = requireNonNull(Vertx.currentContext());
    private final Connections.Watched connection;
    private final RequestBody body;
    private final Traffic traffic;
    private final ResponseBody out;
    private final List<Runnable> cleanups = new ArrayList<>(2);
    private final List<Runnable> releases = new ArrayList<>(1);
    private @Nullable Forwarder forwarder;
    private @Nullable String drawn;

    /** Set if there was no memory even for an error, which is then sent at the next check. */
    private @Nullable OutOfMemoryError unanswered;

    private boolean over;
    private boolean endsOrderly;
    private int futuresPending;
    private int bodyHolds;

    Exchange(
            HttpServerRequest request,
            Connections.Watched connection,
            BodyMemory memory,
            @Nullable Forwarder forwarder,
            Traffic traffic) {
        this.traffic = traffic;
        this.forwarder = forwarder;
        this.request = request;
        this.connection = connection;
        this.body = new RequestBody(this, memory);
        this.out = new ResponseBody(this, connection);
        request.response()
                .putHeader(Headers.CONTENT_TYPE_OPTIONS, "nosniff")
                .putHeader(Headers.CROSS_ORIGIN_RESOURCE_POLICY, "same-origin")
                .endHandler(_ -> finish())
                .closeHandler(_ -> finish());
        connection.begin(this);
    }

    public HttpServerRequest request() {
        return request;
    }

    Traffic traffic() {
        return traffic;
    }

    /** Returns the caller's span, if the request names one. */
    public @Nullable String traceparent() {
        return Traceparent.of(request);
    }

    HttpServerResponse response() {
        return request.response();
    }

    /** Returns the path as it was sent. A CONNECT request has none. */
    public String path() {
        return Objects.requireNonNullElse(request.path(), "");
    }

    public String method() {
        return request.method().name();
    }

    @Override
    public List<String> query(String name) {
        try {
            return request.params(true).getAll(name);
        } catch (IllegalArgumentException e) {
            throw new RequestException(
                    400, "REQUEST_VALUE_PARSING_FAILED", "The query has a malformed escape. Write % as %25.");
        }
    }

    @Override
    public List<String> header(String name) {
        return request.headers().getAll(name);
    }

    @Override
    public byte[] body() {
        return body.bytes();
    }

    boolean hasUnreadBody() {
        return body.isUnread();
    }

    /** Picks a random name that may decide the request's partition. The node that the request is passed to gets the same. */
    public String draw(Supplier<String> random) {
        String earlier = Forwarder.wasForwarded(request) ? request.getHeader(Forwarder.DRAWN) : null;
        drawn = earlier != null ? earlier : random.get();
        return drawn;
    }

    @Nullable
    String drawn() {
        return drawn;
    }

    /** Returns a query parameter of the protocol, which may be given once. */
    @Nullable
    String oneQuery(String name) {
        return atMostOne(name, query(name));
    }

    /** Returns a header of the protocol, which may be given once. */
    @Nullable
    public String oneHeader(CharSequence name) {
        String value = oneLongHeader(name);
        if (value != null && value.length() > HEADER_CHARS_MAX) {
            throw ProtocolException.malformed(name + " may have " + HEADER_CHARS_MAX + " characters. Shorten it.");
        }
        return value;
    }

    /** The same, for a header that is not stored. */
    @Nullable
    String oneLongHeader(CharSequence name) {
        return request.headers().contains(name)
                ? atMostOne(name, request.headers().getAll(name))
                : null;
    }

    private static @Nullable String atMostOne(CharSequence name, List<String> values) {
        if (values.size() > 1) {
            throw ProtocolException.malformed(name + " is given " + values.size() + " times. Give it once.");
        }
        return values.isEmpty() ? null : values.getFirst();
    }

    boolean asksToClose() {
        return "true".equalsIgnoreCase(request.getHeader(Headers.STREAM_CLOSED));
    }

    /** Goes on once {@link #body} is complete. Must be called before the request handler returns. */
    void readBody(int bytesMax, RequestBody.Kind kind, Runnable next) {
        body.read(bytesMax, kind, () -> guard(next));
    }

    /** The same, for a body that is taken as it comes. */
    public void readBody(int bytesMax, Runnable next) {
        readBody(bytesMax, RequestBody.Kind.BYTES, next);
    }

    /** Does work in proportion to the body's size, then goes on with its result. */
    public <T> void digestBody(Supplier<T> job, Consumer<T> next) {
        digest(body().length, job, next);
    }

    /** Does work in proportion to a number of bytes, then goes on with its result. */
    public <T> void digest(int bytes, Supplier<T> job, Consumer<T> next) {
        if (bytes <= INLINE_BYTES_MAX) {
            next.accept(job.get());
        } else if (bytes < MemoryBudget.LARGE_BYTES) {
            offLoop(job, next);
        } else {
            body.digestLarge(bytes, job, next);
        }
    }

    /** Does work on another thread, then goes on with its result. */
    public <T> void offLoop(Supplier<T> job, Consumer<T> next) {
        then(offLoop(job), next);
    }

    <T> CompletableFuture<T> offLoop(Supplier<T> job) {
        return CompletableFuture.supplyAsync(job, task -> context.executeBlocking(Executors.callable(task), false));
    }

    /** Goes on with a future's value on the event loop, or answers with its failure. */
    public <T> void then(CompletableFuture<T> future, Consumer<T> next) {
        then(future, next, this::fail);
    }

    /** The callbacks run even if the client has gone, so that they can release what the future gave them. */
    public <T> void then(CompletableFuture<T> future, Consumer<T> next, Consumer<Throwable> onFailure) {
        futuresPending++;
        Futures.onOutcome(future, (value, failure) -> {
            try {
                context.runOnContext(_ -> {
                    guard(failure == null ? () -> next.accept(requireNonNull(value)) : () -> onFailure.accept(failure));
                    futuresPending--;
                    releaseIfDone();
                });
            } catch (RejectedExecutionException _) {
                // The server has stopped, and closed the connection.
            }
        });
    }

    /** Like {@link #then}, with no more of the body read meanwhile. Vert.x drops what arrives of it while nobody is there to take it. */
    <T> void thenHoldingBody(CompletableFuture<T> future, Consumer<T> next) {
        bodyHolds++;
        request.pause();
        Consumer<Runnable> thenResume = step -> {
            if (!isOver()) {
                guard(step);
            }
            if (--bodyHolds == 0) {
                request.resume();
            }
        };
        then(
                future,
                value -> thenResume.accept(() -> next.accept(value)),
                failure -> thenResume.accept(() -> fail(failure)));
    }

    /** Runs the action after a delay, unless the exchange is over by then. */
    void after(Duration delay, Runnable action) {
        long timer = context.owner().setTimer(Math.max(1, delay.toMillis()), _ -> guard(action));
        whenOver(() -> context.owner().cancelTimer(timer));
    }

    /** Runs the action again and again until the exchange is over. */
    void every(Duration period, Runnable action) {
        long timer = context.owner().setPeriodic(Math.max(1, period.toMillis()), _ -> guard(action));
        whenOver(() -> context.owner().cancelTimer(timer));
    }

    /** Runs the cleanup when the response has ended or the client has gone, which may be now. */
    public void whenOver(Runnable cleanup) {
        if (over) {
            cleanup.run();
        } else {
            cleanups.add(cleanup);
        }
    }

    /**
     * Runs the action once nothing holds the request's or the response's bytes any more. That can be well after the
     * exchange is over: the engine may still have a departed client's append, and the socket an unread answer.
     */
    void whenReleased(Runnable action) {
        releases.add(action);
        releaseIfDone();
    }

    boolean isOver() {
        return over;
    }

    public void guard(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error e) {
            fail(e);
        }
    }

    /** Runs a step after whatever else the event loop has to do. */
    void later(Runnable step) {
        context.runOnContext(_ -> guard(step));
    }

    /** Runs a step at once, for a callback of Netty's, which is on the event loop but outside Vert.x. */
    void onContext(Runnable step) {
        ((ContextInternal) context).dispatch(step);
    }

    /** Refuses the request if it has another method. */
    public void requireMethod(String... allowed) {
        if (!List.of(allowed).contains(method())) {
            throw Errors.wrongMethod(this, List.of(allowed));
        }
    }

    /** Ends with content that is not to be cached. */
    public void answer(int status, String contentType, byte[] content) {
        if (!over) {
            response().putHeader(Headers.CONTENT_TYPE, contentType).putHeader(Headers.CACHE_CONTROL, Headers.NO_STORE);
            end(status, content);
        }
    }

    void end(int status) {
        end(status, Unpooled.EMPTY_BUFFER);
    }

    void end(int status, byte[] content) {
        end(status, Unpooled.wrappedBuffer(content));
    }

    void end(int status, ByteBuf content) {
        if (over) {
            return;
        }
        if (!response().headWritten()) {
            body.discardRest();
            response().setStatusCode(status);
        }
        // Vert.x drops the content of an answer to HEAD only in HTTP/1.
        out.end(isMultiplexed() && method().equals("HEAD") ? Unpooled.EMPTY_BUFFER : content);
    }

    /** Returns the body of a response of any length, for another thread. Closing it ends the response as whole. */
    public OutputStream download(String contentType) {
        response()
                .setChunked(true)
                .putHeader(Headers.CONTENT_TYPE, contentType)
                .putHeader(Headers.CACHE_CONTROL, Headers.NO_STORE);
        return new Download(this);
    }

    /** Returns what sends a response in parts. */
    ResponseBody out() {
        return out;
    }

    long stallMillis() {
        return connection.timeoutMillis();
    }

    boolean isMultiplexed() {
        return request.version() == HttpVersion.HTTP_2;
    }

    /** Gives up on a client that has stalled. */
    void checkProgress(long nowMillis) {
        if (!over && unanswered != null) {
            fail(unanswered);
        } else if (!over && body.isOverdue(nowMillis)) {
            fail(new RequestException(408, "REQUEST_TIMEOUT", "The body stopped arriving. Send the request again."));
            abort();
        } else if (out.isOverdue(nowMillis)) {
            if (over) {
                connection.abort();
            } else {
                abort();
            }
        }
    }

    /** Cuts the request off, and its connection too unless that carries others. */
    public void abort() {
        if (isMultiplexed()) {
            response().reset();
        } else {
            connection.abort();
        }
    }

    /** Says whether the client will ask again after a response that ends early. Any other must not look whole. */
    void endOrderlyOnFailure(boolean reconnects) {
        endsOrderly = reconnects;
    }

    public void fail(Throwable failure) {
        try {
            answerWith(failure);
        } catch (OutOfMemoryError e) {
            unanswered = e;
        }
    }

    private void answerWith(Throwable failure) {
        Errors.log(failure);
        if (over) {
            return;
        }
        Forwarder onward = forwarder;
        if (failure instanceof Elsewhere elsewhere
                && onward != null
                && !Forwarder.wasForwarded(request)
                && !response().headWritten()) {
            forwarder = null;
            guard(() -> onward.forward(this, elsewhere.partition()));
        } else if (!response().headWritten()) {
            Errors.send(this, failure);
        } else if (endsOrderly) {
            // The reader reconnects from its last offset and is told then.
            out.end(Unpooled.EMPTY_BUFFER);
        } else {
            abort();
        }
    }

    private void finish() {
        over = true;
        cleanups.forEach(Runnable::run);
        cleanups.clear();
        releaseIfDone();
    }

    void releaseIfDone() {
        if (over && futuresPending == 0 && out.isFlushed()) {
            connection.end(this);
            releases.forEach(Runnable::run);
            releases.clear();
        }
    }
}

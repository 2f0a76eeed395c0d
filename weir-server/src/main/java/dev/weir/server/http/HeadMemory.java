package dev.weir.server.http;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.Http2ConnectionAdapter;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2Stream;
import io.netty.util.AttributeKey;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Bounds what requests' heads hold beyond the ordinary size, which the limits on connections and readers allow for. A
 * connection pays for the most that it has held until it closes, as an HTTP/1 decoder keeps a buffer of that size.
 */
final class HeadMemory {
    private static final AttributeKey<Account> ACCOUNT = AttributeKey.valueOf(Account.class.getName());
    private static final int ORDINARY_BYTES = 8 * 1024;

    /** The decoder's buffer, the header, and the token that is cut out of it. */
    private static final int COPIES = 3;

    private final Budget budget;

    HeadMemory(long bytesMax) {
        this.budget = new Budget(bytesMax);
    }

    static long sizeOf(MultiMap headers) {
        long bytes = 0;
        for (Map.Entry<String, String> header : headers) {
            bytes += header.getKey().length() + header.getValue().length();
        }
        return bytes;
    }

    static long costOf(long headBytes) {
        return COPIES * Math.max(0, headBytes - ORDINARY_BYTES);
    }

    /** Closes a new HTTP/1 connection if a head that is still arriving finds no room. Runs on its event loop. */
    void watch(HttpConnection connection) {
        Channel channel = channelOf(connection);
        Account account = new Account();
        channel.attr(ACCOUNT).set(account);
        var _ = channel.closeFuture().addListener(_ -> account.close());
        ChannelPipeline pipeline = channel.pipeline();
        ChannelHandlerContext decoder = pipeline.context(HttpRequestDecoder.class);
        if (decoder != null) {
            Arrivals arrivals = new Arrivals(account);
            pipeline.addBefore(decoder.name(), null, arrivals).addAfter(decoder.name(), null, arrivals.new Borders());
        } else {
            pipeline.get(Http2ConnectionHandler.class).connection().addListener(account);
        }
    }

    /** Returns whether there is room for a whole head. Runs on the event loop of a connection that is watched. */
    boolean admit(HttpServerRequest request, long headBytes) {
        long cost = costOf(headBytes);
        if (cost == 0) {
            return true;
        }
        Account account = channelOf(request.connection()).attr(ACCOUNT).get();
        return request.version() == HttpVersion.HTTP_2
                ? account.holdFor((int) request.streamId(), cost)
                : account.raiseTo(cost);
    }

    static Channel channelOf(HttpConnection connection) {
        return ((ConnectionBase) connection).channelHandlerContext().channel();
    }

    /** Confined to the connection's event loop. */
    private final class Account extends Http2ConnectionAdapter {
        private final Map<Integer, Long> costsByStream = new HashMap<>();
        private long ofStreams;
        private long taken;
        private boolean closed;

        boolean raiseTo(long cost) {
            if (cost > taken) {
                if (closed || !budget.tryTake(cost - taken)) {
                    return false;
                }
                taken = cost;
            }
            return true;
        }

        boolean holdFor(int stream, long cost) {
            if (!raiseTo(ofStreams + cost)) {
                return false;
            }
            costsByStream.put(stream, cost);
            ofStreams += cost;
            return true;
        }

        @Override
        public void onStreamClosed(Http2Stream stream) {
            ofStreams -= Objects.requireNonNullElse(costsByStream.remove(stream.id()), 0L);
        }

        void close() {
            closed = true;
            budget.giveBack(taken);
        }
    }

    /** Counts the bytes that go into the decoder between the end of one request and the start of the next. */
    private static final class Arrivals extends ChannelInboundHandlerAdapter {
        private final Account account;
        private boolean inHead = true;
        private long bytes;

        Arrivals(Account account) {
            this.account = account;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            bytes += inHead && message instanceof ByteBuf part ? part.readableBytes() : 0;
            context.fireChannelRead(message);
            if (costOf(bytes) == 0 || context.isRemoved()) {
                return;
            }
            if (context.pipeline().get(HttpRequestDecoder.class) == null) {
                // It has become a WebSocket.
                context.pipeline().remove(this);
            } else if (!account.raiseTo(costOf(bytes))) {
                var _ = context.close();
            }
        }

        private final class Borders extends ChannelInboundHandlerAdapter {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                if (message instanceof HttpRequest || message instanceof LastHttpContent) {
                    inHead = message instanceof LastHttpContent;
                    bytes = 0;
                }
                context.fireChannelRead(message);
            }
        }
    }
}

package dev.weir.protocol.session;

import dev.weir.protocol.streams.Offset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The streams of a session, and the channels that one connection has given some of them. */
final class ChannelTable {
    private final SessionId id;
    private final Tokens tokens;
    private final Map<Integer, SessionStream> known = new LinkedHashMap<>();
    private final Map<UUID, Integer> numbersByRef = new HashMap<>();
    private final Map<Integer, Long> channels = new HashMap<>();

    /** The stream of channel 1, of channel 2, and so on. */
    private final List<Integer> numbers = new ArrayList<>();

    private int lastInput = -1;

    ChannelTable(SessionId id, Tokens tokens) {
        this.id = id;
        this.tokens = tokens;
    }

    static void requireRoom(int streams) {
        if (streams > SessionLimits.MAPPINGS_MAX) {
            throw new SessionException(
                    ErrorCode.RESOURCE_EXHAUSTED,
                    "A session can have " + SessionLimits.MAPPINGS_MAX + " streams. Use several calls.");
        }
    }

    /** Adds streams, and returns those that are new. */
    List<SessionStream> learn(List<SessionStream> streams) {
        if (streams.isEmpty()) {
            return streams;
        }
        List<SessionStream> fresh = streams.stream()
                .filter(stream -> !known.containsKey(stream.number()))
                .toList();
        requireRoom(known.size() + fresh.size());
        for (SessionStream stream : streams) {
            known.put(stream.number(), stream);
            if (stream.provisionalRef() != null) {
                numbersByRef.put(stream.provisionalRef(), stream.number());
                lastInput = Math.max(lastInput, stream.number());
            }
        }
        return fresh;
    }

    Collection<SessionStream> known() {
        return known.values();
    }

    @Nullable
    Integer numberOf(UUID provisionalRef) {
        return numbersByRef.get(provisionalRef);
    }

    int nextInput() {
        lastInput += 2;
        return lastInput;
    }

    boolean isMapped(int number) {
        return channels.containsKey(number);
    }

    /** Gives the stream a channel unless it has one. */
    long channelOf(int number) {
        return channels.computeIfAbsent(number, unmapped -> {
            numbers.add(unmapped);
            return (long) numbers.size();
        });
    }

    int numberOn(long channel) {
        if (channel < 1 || channel > numbers.size()) {
            throw new SessionException(
                    ErrorCode.INVALID_CHANNEL, "Channel " + channel + " has not been mapped on this connection.");
        }
        return numbers.get((int) channel - 1);
    }

    String tokenOf(int number) {
        return tokens.stream(id, number);
    }

    String cursor(int number, Offset offset, boolean terminal) {
        return tokens.cursor(id, new Tokens.Cursor(number, offset, terminal));
    }
}

package dev.weir.protocol.session;

import dev.weir.api.AgentStream;
import dev.weir.schema.Binding;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.PlainJson;
import dev.weir.schema.SchemaGraph;
import dev.weir.schema.SchemaType;
import dev.weir.schema.StreamRefs;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.tagged.PlainBinary;
import dev.weir.schema.tagged.StreamLeaf;
import dev.weir.schema.tagged.Tagged;
import dev.weir.schema.tagged.TaggedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Turns one method's values from the form that is sent into the form that is stored and back, finding their streams. */
public final class SessionValues {
    private final MethodSchema method;

    /** The item type of every stream that can occur, in an order that the method's signature decides. */
    private final List<Binding> elements = new ArrayList<>();

    /** A value as it is stored, and the streams in it. */
    public record Stored(byte[] plain, List<SessionStream> streams) {}

    public SessionValues(MethodSchema method) {
        this.method = method;
        method.parameters()
                .list()
                .forEach(parameter -> elements.addAll(parameter.binding().streamElements()));
        if (method.result() != null) {
            elements.addAll(method.result().streamElements());
        }
    }

    @Nullable
    Binding result() {
        return method.result();
    }

    boolean hasNestedStreams() {
        return method.hasNestedStreams();
    }

    public Binding elementOf(SessionStream stream) {
        if (stream.element() >= elements.size()) {
            throw new SessionException(
                    ErrorCode.NOT_FOUND, "The session has a stream that " + method.name() + " no longer declares.");
        }
        return elements.get(stream.element());
    }

    /** Checks a start's parameters, whose streams get the numbers 1, 3, 5 and so on. */
    public Stored arguments(byte[] tagged) {
        int[] last = {-1};
        Stored stored =
                store(method.parameters().graph(), tagged, ref -> last[0] += 2, method.parameters()::decode, 0, 0);
        ChannelTable.requireRoom(stored.streams().size());
        return stored;
    }

    /** Checks an item of an input. */
    Stored item(SessionStream input, long position, byte[] tagged, ToIntFunction<UUID> numberOf) {
        Binding element = elementOf(input);
        return store(
                element.graph(),
                tagged,
                numberOf,
                (plain, refs) -> PlainJson.decode(element, plain, 0, plain.length, refs),
                input.number(),
                position);
    }

    byte[] binaryItem(SessionStream input, ClientMessage.InputBinary item) {
        return checked(() -> {
            byte[] plain = PlainBinary.toPlain(item.payload(), item.mimeType());
            Binding element = elementOf(input);
            // Decoding a large item again is worth it only if there is something to find.
            if (!element.type().equals(new SchemaType.BinaryType(List.of(), null, null))) {
                PlainJson.decode(element, plain, 0, plain.length);
            }
            return plain;
        });
    }

    private Stored store(
            SchemaGraph graph,
            byte[] tagged,
            ToIntFunction<UUID> numberOf,
            BiConsumer<byte[], StreamRefs> validate,
            int parent,
            long position) {
        Set<UUID> seen = new HashSet<>();
        Map<Integer, UUID> refs = new HashMap<>();
        return checked(() -> {
            byte[] plain = Tagged.toPlain(graph, tagged, (leaf, element, path) -> {
                if (!(leaf instanceof StreamLeaf.Provisional provisional)) {
                    throw new SessionException(
                            ErrorCode.STREAM_CONFLICT,
                            path
                                    + " has a stream token, which is bound to its own place. Give a new input a provisionalRef.");
                }
                if (!seen.add(provisional.ref())) {
                    throw new SessionException(
                            ErrorCode.STREAM_ALREADY_CONSUMED,
                            path + " has a stream that the value already has. A stream has one reader.");
                }
                int number = numberOf.applyAsInt(provisional.ref());
                refs.put(number, provisional.ref());
                return number;
            });
            Finder finder = new Finder(refs, parent, position);
            validate.accept(plain, finder);
            return new Stored(plain, finder.found);
        });
    }

    /** Returns the outputs in a stored result or item. */
    List<SessionStream> streamsIn(Binding type, byte[] plain, int offset, int length, int parent, long position) {
        if (!type.hasStreams()) {
            return List.of();
        }
        Finder finder = new Finder(Map.of(), parent, position);
        checked(() -> PlainJson.decodeSkippingUnknown(type, plain, offset, length, finder));
        return finder.found;
    }

    /** The type is the one that the session began with, and its agent may have moved to other code since. */
    static byte[] toSend(Binding type, byte[] plain, int offset, int length, IntFunction<String> tokenOf) {
        return checked(() -> Tagged.fromPlainSkippingUnknown(
                type.graph(),
                plain,
                offset,
                length,
                (number, element, path) -> new StreamLeaf.Token(tokenOf.apply(number))));
    }

    static <T> T checked(Supplier<T> conversion) {
        try {
            return conversion.get();
        } catch (TaggedException e) {
            throw SessionCodec.refusalOf(e);
        } catch (InvalidValueException e) {
            throw new SessionException(ErrorCode.VALIDATION_ERROR, e.getMessage());
        }
    }

    /** What a client is told of a stored value that cannot be sent. */
    static ServerMessage.Failure unsendable(SessionException cause) {
        return new ServerMessage.Failure(
                cause.code() == ErrorCode.RESOURCE_EXHAUSTED ? cause.code() : ErrorCode.INTERNAL_ERROR,
                "A value cannot be sent: " + cause.text());
    }

    private final class Finder implements StreamRefs {
        final List<SessionStream> found = new ArrayList<>();
        private final Map<Integer, UUID> refs;
        private final int parent;
        private final long position;

        Finder(Map<Integer, UUID> refs, int parent, long position) {
            this.refs = refs;
            this.parent = parent;
            this.position = position;
        }

        @Override
        public AgentStream<?> open(int number, Binding element) {
            found.add(new SessionStream(number, elements.indexOf(element), parent, position, refs.get(number)));
            return AgentStream.of();
        }

        @Override
        public int export(AgentStream<?> stream, Binding element) {
            throw new UnsupportedOperationException("Values are only read here");
        }
    }
}

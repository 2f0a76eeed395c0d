package dev.weir.state.rest;

import dev.weir.api.AgentStream;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.Arrays;
import java.util.Iterator;

/** What a call does, given that its receiver or first argument is a stream. */
enum StreamCall {
    /** It makes a stream from a producer, which is its only argument. */
    PRODUCE,
    /** It makes a stream that runs a function, which is its last argument, on each item. */
    OPERATOR,
    LIMIT,
    /** It hands on the stream in another form without reading it. */
    VIEW,
    ITERATOR,
    HAS_NEXT,
    /** It reads every item and passes it to a function, which is its last argument. */
    DRAIN,
    /** Any other read. */
    READ,
    CLOSE,
    /** It puts streams in a record, or takes a component out of one. */
    RECORD,
    UNKNOWN;

    static StreamCall at(Site site) {
        if (!(site.instruction() instanceof InvokeInstruction call)) {
            return UNKNOWN;
        }
        Class<?> owner = site.body().load(call.owner().asSymbol());
        String name = site.calledName();
        if (owner.isRecord()) {
            boolean isAccessor = call.typeSymbol().parameterCount() == 0
                    && Arrays.stream(owner.getRecordComponents())
                            .anyMatch(each -> each.getName().equals(name));
            return isAccessor || name.equals("<init>") ? RECORD : UNKNOWN;
        }
        if (owner == Iterator.class) {
            return name.equals("hasNext") ? HAS_NEXT : UNKNOWN;
        }
        if (!AgentStream.class.isAssignableFrom(owner) && owner != Iterable.class) {
            return UNKNOWN;
        }
        return switch (name) {
            case "produce", "produceBytes" -> PRODUCE;
            case "map", "filter", "flatMap", "partition", "mapBytes" -> OPERATOR;
            case "limit" -> LIMIT;
            case "wrap", "from" -> VIEW;
            case "iterator" -> ITERATOR;
            case "forEach", "fold", "transferTo" -> DRAIN;
            case "pull", "read", "toList", "toByteArray", "toInputStream" -> READ;
            case "close" -> CLOSE;
            default -> UNKNOWN;
        };
    }
}

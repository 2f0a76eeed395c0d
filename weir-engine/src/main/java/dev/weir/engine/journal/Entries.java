package dev.weir.engine.journal;

import dev.weir.engine.core.Cause;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.stream.Endings;
import dev.weir.engine.stream.StreamRef;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The stored form of journal entries. */
final class Entries {
    private Entries() {}

    static void write(Out out, Entry entry) {
        switch (entry) {
            case Entry.Started e -> out.oneByte(1).number(e.schedulingVersion());
            case Entry.Invoked e ->
                Cause.write(
                        out.oneByte(2).number(e.invocation()).text(e.method()).bytes(e.arguments()), e.cause());
            case Entry.Arrived e -> about(out, 3, e.input()).number(e.tail()).optional(e.ending(), Endings::write);
            case Entry.Cancelled e -> about(out, 4, e.output());
            case Entry.Resumed e -> about(out, 5, e.task());
            case Entry.TimedOut e -> about(out, 6, e.task());
            case Entry.Moved e when e.digest() == 0 -> about(out, 7, e.stream()).number(e.count());
            case Entry.Moved e -> about(out, 21, e.stream()).number(e.count()).digest(e.digest());
            case Entry.Ended e -> Endings.writeKind(about(out, 8, e.stream()), e.kind());
            case Entry.Idle _ -> out.oneByte(9);
            case Entry.Attempted e -> out.oneByte(10).number(e.operation()).number(e.position());
            case Entry.Postponed e -> out.oneByte(11).number(e.operation()).number(e.dueMillis());
            case Entry.Finished e -> out.oneByte(12).number(e.operation()).bytes(e.outcome());
            case Entry.Released e -> out.oneByte(13).number(e.operation());
            case Entry.Noted e -> out.oneByte(14).choice(e.fact()).bytes(e.value());
            case Entry.Began e ->
                out.oneByte(22)
                        .number(e.operation())
                        .choice(e.kind())
                        .text(e.target())
                        .bytes(e.memo())
                        .digest(e.digest());
            case Entry.Dropped e -> out.oneByte(16).number(e.operation());
            case Entry.Snapshot e ->
                out.oneByte(17)
                        .number(e.lastInvocation())
                        .number(e.lastOperation())
                        .bytes(e.state());
            case Entry.Revised e -> out.oneByte(18).number(e.lastInvocation()).number(e.revision());
            case Entry.Done e -> out.oneByte(19).number(e.invocation());
            case Entry.Spent _ -> out.oneByte(20);
            case Entry.Yielded e -> about(out, 23, e.input());
            case Entry.Suspended e -> out.oneByte(24).number(e.operation());
            case Entry.Restored _ -> out.oneByte(25);
            case Entry.Aborted e -> out.oneByte(28).number(e.invocation());
            case Entry.Linked e ->
                Owner.write(out.oneByte(29).number(e.operation()).number(e.call()), e.agent());
            case Entry.Erased e -> out.oneByte(30).number(e.operation());
            case Entry.Checkpointed e -> out.oneByte(26).optional(e.changes(), Checkpoint::write);
            case Entry.Audited e ->
                out.oneByte(27)
                        .digest(e.outputs())
                        .digest(e.code())
                        .list(
                                List.copyOf(new TreeMap<>(e.fields()).entrySet()),
                                (o, field) -> o.text(field.getKey()).digest(field.getValue()));
        }
    }

    private static Out about(Out out, int tag, StreamRef stream) {
        StreamRef.write(out.oneByte(tag), stream);
        return out;
    }

    static Entry read(In in) {
        return switch (in.oneByte()) {
            case 1 -> new Entry.Started((int) in.number());
            case 2 -> new Entry.Invoked(in.number(), in.text(), in.bytes(), Cause.read(in));
            case 3 -> new Entry.Arrived(StreamRef.read(in), in.number(), in.optional(Endings::read));
            case 4 -> new Entry.Cancelled(StreamRef.read(in));
            case 5 -> new Entry.Resumed(StreamRef.read(in));
            case 6 -> new Entry.TimedOut(StreamRef.read(in));
            case 7 -> new Entry.Moved(StreamRef.read(in), in.number(), 0);
            case 8 -> new Entry.Ended(StreamRef.read(in), Endings.readKind(in));
            case 9 -> new Entry.Idle();
            case 10 -> new Entry.Attempted(in.number(), in.number());
            case 11 -> new Entry.Postponed(in.number(), in.number());
            case 12 -> new Entry.Finished(in.number(), in.bytes());
            case 13 -> new Entry.Released(in.number());
            case 14 -> new Entry.Noted(in.choice(Entry.Fact.values()), in.bytes());
            case 15 -> new Entry.Began(in.number(), in.choice(Entry.Kind.values()), in.text(), in.bytes(), 0);
            case 16 -> new Entry.Dropped(in.number());
            case 17 -> new Entry.Snapshot(in.number(), in.number(), in.bytes());
            case 18 -> new Entry.Revised(in.number(), in.number());
            case 19 -> new Entry.Done(in.number());
            case 20 -> new Entry.Spent();
            case 21 -> new Entry.Moved(StreamRef.read(in), in.number(), in.digest());
            case 22 -> new Entry.Began(in.number(), in.choice(Entry.Kind.values()), in.text(), in.bytes(), in.digest());
            case 23 -> new Entry.Yielded(StreamRef.read(in));
            case 24 -> new Entry.Suspended(in.number());
            case 25 -> new Entry.Restored();
            case 26 -> new Entry.Checkpointed(in.optional(Checkpoint::read));
            case 27 ->
                new Entry.Audited(
                        in.digest(),
                        in.digest(),
                        in.list(i -> Map.entry(i.text(), i.digest())).stream()
                                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
            case 28 -> new Entry.Aborted(in.number());
            case 29 -> {
                long operation = in.number();
                long call = in.number();
                yield new Entry.Linked(operation, Owner.read(in), call);
            }
            case 30 -> new Entry.Erased(in.number());
            default -> throw In.damaged("a journal holds an unknown entry");
        };
    }
}

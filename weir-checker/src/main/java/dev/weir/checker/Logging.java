package dev.weir.checker;

import dev.weir.checker.Thing.Lambda;
import dev.weir.checker.Thing.Plain;
import dev.weir.checker.Uses.Running;
import java.lang.reflect.Field;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.BaseStream;

/** Tells {@link Uses} whether a library's method logs its operands, only computes with them, or may do anything. */
final class Logging {
    private static final Pattern LOGGERS = Pattern.compile(".*[.$](Log|\\w*Logger|LoggingEventBuilder)"
            + "|(io\\.(micrometer|prometheus|opentelemetry)|com\\.codahale\\.metrics)\\..*");
    private static final Pattern PRINTERS = Pattern.compile("(java\\.lang\\.IO|scala\\.(Predef|Console)\\$)\\.print.*");
    private static final Pattern COMPUTING = Pattern.compile(String.join(
            "|",
            "java\\.(time|math)\\..*",
            "java\\.lang\\.(String|Long|Integer|Double|Float|Boolean|Number|Math)\\.(?!get(Chars|Bytes)).*",
            "java\\.util\\.(Objects\\.(toString|requireNonNull)|Arrays\\.(toString|asList)|stream\\.Collectors\\..*)",
            "java\\.util\\.concurrent\\.TimeUnit\\.(to.*|convert)",
            "java\\.util\\.[\\w.$]+\\.(toString|get(Key|Value|Time|OrDefault)?|sum|(int|long|double)Value|size|isEmpty"
                    + "|keySet|values|entrySet|stream|iterator|hasNext|next|forEach|of|copyOf|toArray)",
            "java\\.util\\.stream\\.\\w*Stream\\.(map\\w*|filter|distinct|sorted|limit|collect|toList)",
            "java\\.util\\.(Date|ArrayList|Linked(List|Hash(Set|Map)))\\.<init>",
            "java\\.lang\\.(Iterable\\.(iterator|forEach)|Object\\.toString)",
            "scala\\.runtime\\.BoxesRunTime\\..*"));

    private final Uses uses;
    private final Fields fields;

    Logging(Uses uses, Fields fields) {
        this.uses = uses;
        this.fields = fields;
    }

    static boolean isLogger(Class<?> type) {
        return LOGGERS.matcher("." + type.getName()).matches();
    }

    /** @param readsOnly whether the call is known to have no effect, as one that reads the clock */
    void call(Call call, List<Flow> operands, Flow result, boolean readsOnly) {
        uses.passAll(operands, result);
        uses.later(() -> {
            String method = call.owner().getName() + "." + call.name();
            boolean virtual = call.kind() == Call.Kind.VIRTUAL;
            List<Field> counters = virtual ? Counters.changedBy(call, operands.getFirst()) : List.of();
            if (isLogger(call.owner())
                    || PRINTERS.matcher(method).matches()
                    || (virtual && operands.getFirst().things().equals(List.of(Plain.CONSOLE)))) {
                uses.logs(result);
            } else if (!counters.isEmpty()) {
                fields.count(result, counters);
            } else if (readsOnly || COMPUTING.matcher(method).matches()) {
                compute(call, operands, result);
            } else {
                uses.needs(result);
            }
        });
    }

    private void compute(Call call, List<Flow> operands, Flow result) {
        // These change their receiver. The end of a stream also runs its earlier stages.
        if (call.isConstructor()
                || call.name().equals("next")
                || (call.kind() == Call.Kind.VIRTUAL && call.isOn(BaseStream.class))) {
            uses.passes(result, operands.getFirst());
        }
        for (int i = 0; i < call.type().parameterCount(); i++) {
            if (call.type().parameterType(i).descriptorString().startsWith("Ljava/util/function/")) {
                for (Thing function : operands.get(i + call.firstArgument()).things()) {
                    if (function instanceof Lambda) {
                        uses.passes(result, new Running(function));
                    } else {
                        uses.needs(result);
                    }
                }
            }
        }
        // An object of the application's may do anything in a method of a JDK interface.
        if (call.kind() == Call.Kind.VIRTUAL
                && !call.name().equals("toString")
                && operands.getFirst().things().stream().anyMatch(thing -> thing.ownType() != null)) {
            uses.needs(result);
        }
    }
}

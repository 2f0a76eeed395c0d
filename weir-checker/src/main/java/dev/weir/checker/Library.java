package dev.weir.checker;

import dev.weir.api.Retry;
import dev.weir.checker.Thing.Instance;
import dev.weir.checker.Thing.Plain;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What a call to the JDK, to Weir or to another library does, as far as the check knows without reading its code. */
final class Library {
    private static final Pattern STORING = Pattern.compile(
            "of(Entries|Nullable)?|entry|asList|singleton\\w*|(add|offer|push)(First|Last)?|put(IfAbsent)?|set"
                    + "|getOrDefault|orElse|contains\\w*|remove|equals");
    private static final Pattern PRINTING =
            Pattern.compile("valueOf|toString|append|print|println|printf|format|formatted");
    private static final Pattern FREEZING = Pattern.compile("of|ofEntries|copyOf|(empty|singleton|unmodifiable)\\w*");

    private final Program program;
    private final Dispatch dispatch;
    private final SharedState state;
    private final IterationOrder order;
    private final IdentityHashes hashes;
    private final HashedKeys keys;
    private final Logging logging;
    private final Report report;

    Library(
            Program program,
            Dispatch dispatch,
            SharedState state,
            IdentityHashes hashes,
            HashedKeys keys,
            Logging logging,
            Report report) {
        this.program = program;
        this.dispatch = dispatch;
        this.state = state;
        this.order = new IterationOrder(report);
        this.hashes = hashes;
        this.keys = keys;
        this.logging = logging;
        this.report = report;
    }

    /** A combined predicate counts as each of its parts, so that one for {@code Retry.when} stays with the effect. */
    static boolean returnsItsOperands(Call call) {
        return (call.owner() == Objects.class && call.name().matches("requireNonNull(Else)?"))
                || (call.owner() == Predicate.class && call.name().matches("and|or|negate|not"));
    }

    void call(Site site, Call call, List<Flow> operands, Flow result) {
        Rules.Rule rule = site.mode().matters() ? Rules.brokenBy(call, program) : null;
        logging.call(call, operands, result, rule != null && rule.readsOnly());
        if (returnsItsOperands(call)) {
            operands.forEach(operand -> operand.into(result));
            return;
        }
        Site computing = site.giving(result);
        if (rule != null) {
            report(rule.readsOnly() ? computing : site, call, rule);
        }
        Formats.ifLocalized(call, operands, () -> report(computing, call, Rules.HIDDEN_LOCALE));
        state.call(site, call, operands, result);
        order.call(computing, call, operands, result);
        keys.call(site, call, operands, result);
        printOrHash(computing, call, operands);
        pass(site, call, operands.subList(call.firstArgument(), operands.size()));
        if (!call.type().returnType().isPrimitive()) {
            result.add(resultOf(site, call));
        }
    }

    private Thing resultOf(Site site, Call call) {
        Class<?> type = program.type(call.type().returnType());
        if (type.isEnum() && !program.isOwn(type)) {
            return new Thing.Foreign(type);
        } else if (call.name().startsWith("new") && IterationOrder.isHashed(type)) {
            return dispatch.create(site, type);
        }
        return isCollections(call) && FREEZING.matcher(call.name()).matches() ? Plain.FROZEN : Plain.OPAQUE;
    }

    private void report(Site site, Call call, Rules.Rule rule) {
        String problem = call.describe() + " " + rule.problem();
        if (rule.isWarning()) {
            report.warn(site, problem, rule.replacement());
        } else {
            report.ifReplayed(site, problem, rule.replacement());
        }
    }

    private void pass(Site site, Call call, List<Flow> arguments) {
        boolean stores = call.owner().getPackageName().startsWith("java.util")
                && STORING.matcher(call.name()).matches();
        for (int i = 0; i < arguments.size(); i++) {
            Flow argument = arguments.get(i);
            if (call.owner() == Retry.class) {
                dispatch.handOver(site.in(Mode.EFFECT), argument);
            } else if (stores && call.type().parameterType(i).displayName().matches("Object(\\[])?")) {
                dispatch.store(site, argument);
            } else {
                dispatch.handOver(site, argument);
                argument.each(Thing.Array.class, array -> dispatch.handOver(site, array.elements()));
            }
            if (Program.isApi(call.owner()) || call.owner() == Enum.class || call.owner() == EnumSet.class) {
                dispatch.decode(site, argument);
            }
        }
    }

    private static boolean isCollections(Call call) {
        return call.kind() == Call.Kind.STATIC
                && Set.of(List.class, Set.class, Map.class, Collections.class).contains(call.owner());
    }

    private void printOrHash(Site site, Call call, List<Flow> operands) {
        boolean onReceiver = call.firstArgument() == 1 && operands.size() == 1;
        if (call.name().equals("hashCode") && onReceiver && call.kind() == Call.Kind.EXACT) {
            if (call.owner() == Object.class) {
                reportIdentity(site, "super.hashCode");
            }
        } else if ((call.name().equals("hashCode") && onReceiver)
                || (call.owner() == Objects.class && call.name().startsWith("hash"))) {
            hash(site, operands.getFirst());
            if (call.name().equals("hash")) {
                operands.getFirst().each(Thing.Array.class, array -> hash(site, array.elements()));
            }
        } else if (call.name().equals("toString") && onReceiver) {
            if (call.kind() == Call.Kind.VIRTUAL) {
                print(site, operands.getFirst());
            }
        } else if (call.owner().getName().startsWith("java.")
                && PRINTING.matcher(call.name()).matches()) {
            for (int i = 0; i < call.type().parameterCount(); i++) {
                Flow argument = operands.get(i + call.firstArgument());
                switch (call.type().parameterType(i).displayName()) {
                    case "Object" -> print(site, argument);
                    case "Object[]" -> argument.each(Thing.Array.class, array -> print(site, array.elements()));
                    default -> {}
                }
            }
        }
    }

    void print(Site site, Flow value) {
        order.expose(site, value, "prints");
        value.each(thing -> {
            Class<?> identity = switch (thing) {
                case Instance own when !dispatch.callIfOwn(site, own, "toString()Ljava/lang/String;") -> own.type();
                case Thing.Foreign foreign -> foreign.type();
                default -> null;
            };
            if (identity != null
                    && IdentityHashes.declarerOf("toString", identity) == Object.class
                    && IdentityHashes.declarerOf("hashCode", identity) == Object.class) {
                reportIdentity(site, "The toString of " + Suppressions.nameOf(identity));
            }
        });
    }

    private void hash(Site site, Flow value) {
        value.each(Instance.class, own -> dispatch.callIfOwn(site, own, "hashCode()I"));
        // A hashCode method may combine identity hash codes: that shows only in a hash table's order.
        if (!site.body().name().equals("hashCode")) {
            hashes.each(value, type -> reportIdentity(site, "The hashCode of " + Suppressions.nameOf(type)));
        }
    }

    private void reportIdentity(Site site, String what) {
        report.ifReplayed(site, what + " " + Rules.IDENTITY.problem(), Rules.IDENTITY.replacement());
    }
}

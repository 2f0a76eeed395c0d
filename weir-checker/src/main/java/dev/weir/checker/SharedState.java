package dev.weir.checker;

import dev.weir.checker.Thing.Held;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reports state that a replay does not rebuild: static fields that change, and agents' fields that effects change. */
final class SharedState {
    private static final String KEEP_IN_AGENT = "Keep the state in a field of the agent, or in another agent.";

    private static final Pattern MUTABLE_TYPES = Pattern.compile(
            "java\\.util\\.(concurrent\\.(atomic\\.)?)?[\\w$]+"
                    + "|java\\.util\\.random\\..*|java\\.lang\\.(String(Builder|Buffer)|\\w*ThreadLocal)"
                    + "|java\\.io\\.(StringWriter|CharArrayWriter|ByteArrayOutputStream)|java\\.util\\.stream\\.\\w+\\$Builder");
    private static final Pattern WRITING = Pattern.compile(
            "java\\.(io\\.\\w+\\.write\\w*|nio\\.\\w*Buffer\\.put\\w*|util\\.stream\\..*Builder\\.accept)");
    private static final Pattern FILLING_ARGUMENT =
            Pattern.compile("(transferTo|drainTo|nextBytes)\\(.*|read(Fully|NBytes)?\\((byte\\[|char\\[|ByteBuffer).*");
    private static final Pattern CHANGING_METHODS = Pattern.compile("(add|put|remove|retain|replace|compute|offer|poll"
            + "|set|lazySet|getAnd|compareAnd|weakCompareAnd|increment|decrement|accumulate|update|append|insert"
            + "|delete|next(?=[A-Z]))\\w*|clear|merge|push|pop|sort|flip|reset|reverse|drainTo|sumThenReset");
    private static final Pattern CHANGING_UTILITIES =
            Pattern.compile("sort|fill|setAll|shuffle|reverse|swap|rotate|addAll|replaceAll|copy");
    private static final Pattern GIVING_PARTS = Pattern.compile("get(OrDefault|First|Last|Value)?|peek\\w*|next"
            + "|computeIfAbsent|(listI|i)terator|keySet|values|entrySet|subList|reversed|(sub|head|tail)(Map|Set)");

    private final Program program;
    private final Report report;
    private final Function<Field, Flow> values;
    private final Map<Class<?>, Boolean> changeable = new HashMap<>();
    private final Set<Field> changedByEffects = new HashSet<>();
    private final List<Map.Entry<Field, Site>> replayedReads = new ArrayList<>();

    SharedState(Program program, Report report, Function<Field, Flow> values) {
        this.values = values;
        this.program = program;
        this.report = report;
    }

    static boolean mayBe(Held held, Class<?> type) {
        return type.isAssignableFrom(held.type()) || held.type().isAssignableFrom(type);
    }

    /** Tells whether the check could ever see a change to an object of this type, or to a part of it. */
    boolean canChange(Class<?> type) {
        Boolean known = changeable.get(type);
        if (known == null) {
            // A type that contains itself is taken to be changeable.
            changeable.put(type, true);
            known = program.isOwn(type)
                    ? Modifier.isAbstract(type.getModifiers()) || hasChangeableField(type)
                    : type.isArray()
                            || type == Object.class
                            || type == Iterable.class
                            || Scala.isMutableCollection(type)
                            || MUTABLE_TYPES.matcher(type.getName()).matches();
            changeable.put(type, known);
        }
        return known;
    }

    private boolean hasChangeableField(Class<?> type) {
        return program.supertypes(type).stream()
                .filter(program::isOwn)
                .flatMap(own -> Members.of(own::getDeclaredFields).stream())
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .anyMatch(field -> !Modifier.isFinal(field.getModifiers()) || canChange(field.getType()));
    }

    /** Passes a mark through a cast. */
    void narrow(Held held, Class<?> type, Flow narrowed) {
        if (type.isAssignableFrom(held.type())) {
            narrowed.add(held);
        } else if (held.type().isAssignableFrom(type) && canChange(type)) {
            narrowed.add(new Held(held.root(), type, held.frozen()));
        }
    }

    void accessStatic(Site site, Field field) {
        if (site.mode() == Mode.REPLAY
                && !Modifier.isFinal(field.getModifiers())
                && !Logging.isLogger(field.getType())) {
            report.ifReplayed(
                    site,
                    "The static field " + Suppressions.nameOf(field) + " is not final",
                    "Make it final, or keep the state in a field of the agent.",
                    uses -> Counters.isNumber(field) && !uses.isNeeded(values.apply(field)));
        }
    }

    void call(Site site, Call call, List<Flow> operands, Flow result) {
        operands.forEach(operand -> operand.each(Held.class, held -> read(site, held)));
        if (call.kind() == Call.Kind.VIRTUAL) {
            if (changesReceiver(call) || Scala.changesReceiver(call)) {
                operands.getFirst()
                        .each(
                                Held.class,
                                held -> change(
                                        site,
                                        held,
                                        call.describe(),
                                        held.isStatic() && Counters.counts(call, held.field())));
            }
            if (operands.size() > 1
                    && call.owner().getName().startsWith("java.")
                    && FILLING_ARGUMENT.matcher(call.signature()).matches()) {
                change(site, operands.get(1), call.describe());
            }
            // A static stream is a log, as far as is known, but a local one is there to be read.
            if (WRITING.matcher(call.owner().getName() + "." + call.name()).matches()) {
                operands.getFirst().each(Held.class, held -> {
                    if (!held.isStatic()) {
                        change(site, held, call.describe(), false);
                    }
                });
            }
            if (GIVING_PARTS.matcher(call.name()).matches()) {
                readPart(site, operands.getFirst(), result);
            }
        } else if (call.owner() == System.class && call.name().equals("arraycopy")) {
            change(site, operands.get(2), call.describe());
        } else if (call.owner() == Collections.class || call.owner() == Arrays.class) {
            if (CHANGING_UTILITIES.matcher(call.name()).matches()) {
                change(site, operands.getFirst(), call.describe());
            }
        }
    }

    private static boolean changesReceiver(Call call) {
        return MUTABLE_TYPES.matcher(call.owner().getName()).matches()
                && CHANGING_METHODS.matcher(call.name()).matches();
    }

    void readPart(Site site, Flow whole, Flow part) {
        whole.each(Held.class, held -> {
            read(site, held);
            Class<?> type = held.type().isArray() ? held.type().getComponentType() : Object.class;
            if (canChange(type)) {
                part.add(new Held(held.root(), type, false));
            }
        });
    }

    void read(Site site, Held held) {
        if (site.mode() == Mode.REPLAY && held.isStatic()) {
            replayedReads.add(Map.entry(held.field(), site));
        }
    }

    void change(Site site, Flow target, String how) {
        target.each(Held.class, held -> change(site, held, how, false));
    }

    /** @param counts whether only a number changes, as in a metric */
    void change(Site site, Held held, String how, boolean counts) {
        if (held.isLocal()) {
            if (site.mode() == Mode.EFFECT && !held.frozen()) {
                report.unlessSuppressed(
                        site,
                        how
                                + " changes a captured value in an effect, which a replay skips, and the agent uses that value afterwards",
                        "Make the value inside the action, and return it from the effect.");
            }
            return;
        }
        String name = Suppressions.nameOf(held.field());
        if (held.frozen() || (held.isStatic() && !Modifier.isFinal(held.field().getModifiers()))) {
            return;
        }
        if (held.isStatic() && site.mode() == Mode.REPLAY) {
            report.ifReplayed(
                    site,
                    how + " changes what the static field " + name + " holds",
                    KEEP_IN_AGENT,
                    uses -> counts && !uses.isNeeded(values.apply(held.field())));
        } else if (held.isStatic() && site.mode() == Mode.EFFECT) {
            changedByEffects.add(held.field());
        } else if (site.mode() == Mode.EFFECT) {
            report.unlessSuppressed(
                    site,
                    how + " changes the agent's field " + name + " in an effect, which a replay skips",
                    "Return the value from the effect, and change the field afterwards.");
        }
    }

    /** Runs last, when all effects are known. */
    void reportReadsOfWhatEffectsChange() {
        for (Map.Entry<Field, Site> read : replayedReads) {
            if (changedByEffects.contains(read.getKey())) {
                report.ifReplayed(
                        read.getValue(),
                        "The static field " + Suppressions.nameOf(read.getKey()) + " is read here, and an effect"
                                + " changes what it holds",
                        KEEP_IN_AGENT,
                        uses -> uses.isOnlyLogged(values.apply(read.getKey())));
            }
        }
    }
}

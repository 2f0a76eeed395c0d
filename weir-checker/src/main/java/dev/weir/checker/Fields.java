package dev.weir.checker;

import dev.weir.checker.Thing.Container;
import dev.weir.checker.Thing.Held;
import dev.weir.checker.Thing.Instance;
import dev.weir.checker.Thing.Plain;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows values through fields. All objects of a class share one flow for each. */
final class Fields {
    private final Interpreter interpreter;
    private final Program program;
    private final List<Class<?>> agents;
    private final Suppressions suppressions;
    private final SharedState state;
    private final Report report;
    private final Uses uses;
    private final Map<Field, Flow> values = new HashMap<>();
    private final Set<Field> readInReplay = new HashSet<>();
    private final Map<List<@Nullable Field>, Flow> marks = new HashMap<>();

    Fields(
            Interpreter interpreter,
            Program program,
            List<Class<?>> agents,
            Suppressions suppressions,
            SharedState state,
            Report report) {
        this.interpreter = interpreter;
        this.program = program;
        this.agents = agents;
        this.suppressions = suppressions;
        this.state = state;
        this.report = report;
        this.uses = interpreter.uses();
    }

    void access(Site site, FieldInstruction access, List<Flow> operands, Flow result) {
        Field field = program.field(access);
        uses.passAll(access.opcode() == Opcode.PUTFIELD ? operands.subList(1, 2) : operands, result);
        if (field == null) {
            accessOfLibrary(site, access, operands, result);
            return;
        }
        noteUse(site, access.opcode(), field, operands, result);
        boolean covered = suppressions.covers(field, site);
        // What the compiler adds, such as switch maps and captured variables, is never state of its own.
        boolean exempt = covered || field.isSynthetic() || Scala.isSetOnce(field);
        if (!exempt && Modifier.isStatic(field.getModifiers())) {
            state.accessStatic(site, field);
        }
        if (!covered && (access.opcode() == Opcode.GETSTATIC || access.opcode() == Opcode.GETFIELD)) {
            interpreter.keys().declare(Members.typeOf(field::getGenericType), result);
        }
        switch (access.opcode()) {
            case GETSTATIC -> {
                read(initialized(field, site.suppressedIf(covered)), covered, result);
                if (!exempt && !Logging.isLogger(field.getType())) {
                    held(field, field).into(result);
                }
            }
            case GETFIELD -> {
                read(valueOf(field), covered, result);
                if (!exempt) {
                    operands.getFirst().each(owner -> readOf(site, owner, field, result));
                }
            }
            case PUTFIELD -> {
                // All objects of a class share the flow, so only an action's own fields can pass a local's mark on.
                boolean captures = field.isSynthetic() || Dispatch.isAction(field.getDeclaringClass());
                operands.getLast()
                        .into(valueOf(field), thing -> captures || !(thing instanceof Held held && held.isLocal()));
                if (!exempt) {
                    operands.getFirst().each(owner -> {
                        if (isAgent(owner, field)) {
                            state.change(site, new Held(field, field.getType(), false), "An assignment", false);
                        } else if (owner instanceof Held held && reaches(held, field)) {
                            state.change(site, held, "An assignment", Counters.isNumber(field));
                        }
                    });
                }
            }
            default ->
                operands.getLast().into(valueOf(field), thing -> !(thing instanceof Held held && held.isLocal()));
        }
    }

    private void accessOfLibrary(Site site, FieldInstruction access, List<Flow> operands, Flow result) {
        boolean ofSystem = access.owner().name().equalsString("java/lang/System");
        Class<?> type = program.type(access.typeSymbol());
        if (access.opcode() == Opcode.PUTFIELD || access.opcode() == Opcode.PUTSTATIC) {
            uses.needs(result);
            if (Scala.isCapturedVariable(access)) {
                state.change(site, operands.getFirst(), "An assignment");
            }
        } else if (ofSystem && !access.name().equalsString("in")) {
            result.add(Plain.CONSOLE);
        } else {
            if (ofSystem) {
                report.ifReplayed(site, "System.in " + Rules.PROCESS.problem(), Rules.PROCESS.replacement());
            }
            result.add(type.isEnum() ? new Thing.Foreign(type) : Plain.OPAQUE);
        }
    }

    private void noteUse(Site site, Opcode opcode, Field field, List<Flow> operands, Flow result) {
        boolean isFinal = Modifier.isFinal(field.getModifiers());
        switch (opcode) {
            case GETSTATIC, GETFIELD -> {
                if (site.mode().matters()) {
                    readInReplay.add(field);
                }
                // An effect may do anything with a constant or a counter, such as send it to a monitor.
                if (site.mode().matters() || !isFinal || opcode == Opcode.GETFIELD) {
                    uses.passes(valueOf(field), result);
                }
            }
            case PUTSTATIC -> {
                if (isFinal) {
                    uses.passes(result, valueOf(field));
                } else {
                    count(result, Counters.isNumber(field) ? List.of(field) : List.of());
                }
            }
            default -> {
                if (field.isSynthetic() || agents.stream().anyMatch(field.getDeclaringClass()::isAssignableFrom)) {
                    uses.passes(result, valueOf(field));
                } else {
                    // Weir and libraries read the fields of other objects by reflection.
                    uses.later(() -> count(
                            result, Counters.isNumber(field) ? Counters.holding(operands.getFirst()) : List.of()));
                }
            }
        }
    }

    /** Notes that a step writes to the metrics in these static fields. Without any, what it writes is needed. */
    void count(Flow step, List<Field> counters) {
        counters.forEach(counter -> uses.passes(step, valueOf(counter)));
        if (counters.isEmpty()) {
            uses.needs(step);
        } else {
            uses.logs(step);
        }
    }

    /** A local object may keep what it likes in a field that only effects read, such as a connection. */
    private boolean reaches(Held held, Field field) {
        return SharedState.mayBe(held, field.getDeclaringClass())
                && (!held.isLocal()
                        || readInReplay.contains(field)
                        || field.getDeclaringClass().isRecord());
    }

    Flow initialized(Field field, Site reader) {
        interpreter.initialize(field, reader);
        return valueOf(field);
    }

    List<Flow> componentsOf(Class<?> record) {
        return Members.of(record::getDeclaredFields).stream()
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .map(this::valueOf)
                .toList();
    }

    private void readOf(Site site, Thing owner, Field field, Flow result) {
        if (isAgent(owner, field)) {
            held(field, field).into(result);
        } else if (owner instanceof Held held && reaches(held, field)) {
            held(held.root(), field).into(result);
            if (!Modifier.isFinal(field.getModifiers())) {
                state.read(site, held);
            }
        }
    }

    /** Returns the marks which say that the value of a field is part of what the root holds. */
    private Flow held(@Nullable Field root, Field field) {
        return marks.computeIfAbsent(Arrays.asList(root, field), _ -> {
            Flow held = interpreter.flow();
            valueOf(field).each(thing -> {
                Class<?> type = switch (thing) {
                    case Instance instance -> instance.type();
                    case Container container -> container.type();
                    case Thing.Foreign foreign -> foreign.type();
                    case Plain _, Thing.Array _ -> field.getType();
                    default -> null;
                };
                if (type != null && state.canChange(type)) {
                    held.add(new Held(root, type, thing == Plain.FROZEN));
                }
            });
            return held;
        });
    }

    private static void read(Flow value, boolean covered, Flow result) {
        value.each(thing -> result.add(covered && thing.ownType() == null ? Plain.OPAQUE : thing));
    }

    private boolean isAgent(Thing thing, Field field) {
        return thing instanceof Instance instance
                && agents.contains(instance.type())
                && instance.isOwn(field.getDeclaringClass());
    }

    Flow valueOf(Field field) {
        return values.computeIfAbsent(field, _ -> interpreter.flow());
    }
}

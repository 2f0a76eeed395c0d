package dev.weir.state.fields;

import java.lang.constant.ConstantDescs;
import java.lang.reflect.Modifier;
import java.util.Formatter;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the objects that are made again instead of being stored, and that hold a stored object which comes back as a copy.
 * After a restore, such a helper would go on with the object that the constructor gave it.
 */
@SuppressWarnings("ReferenceEquality")
final class Helpers {
    /** Bounds the time that a large client or cache adds to a capture. What a constructor hands over is near the top. */
    private static final int OBJECTS_MAX = 10_000;

    private static final ClassValue<Bytecode.Use> CONSTRUCTORS = new ClassValue<>() {
        @Override
        protected Bytecode.Use computeValue(Class<?> type) {
            return new Bytecode(type).useBy(ConstantDescs.INIT_NAME);
        }
    };

    private final AgentFields fields;
    private final Object agent;
    private final Capture capture;
    private final Predicate<Object> isFilled;

    private Helpers(AgentFields fields, Object agent, Capture capture, List<Member> captured) {
        this.fields = fields;
        this.agent = agent;
        this.capture = capture;
        isFilled = Anchors.filledThrough(captured, agent);
    }

    /**
     * Returns why a finished capture would leave a helper behind, or null.
     *
     * @param others further fields of the agent that are made again
     */
    static @Nullable String problem(
            AgentFields fields, Object agent, Capture capture, List<Member> captured, List<Member> others) {
        if (capture.visited().isEmpty()
                || (fields.unmanaged.isEmpty()
                        && others.isEmpty()
                        && capture.withTransients().isEmpty())) {
            return null;
        }
        Helpers helpers = new Helpers(fields, agent, capture, captured);
        return capture.visited().stream().anyMatch(helpers::isReplaced) ? helpers.firstProblem(others) : null;
    }

    private @Nullable String firstProblem(List<Member> others) {
        for (Member member : fields.members.all) {
            boolean isMadeAgain = others.contains(member)
                    || (member.isTransient()
                            ? fields.mayBeSetLater(member) || isConstructed(agent, member)
                            : fields.unmanaged.contains(member) && handsOver(agent));
            if (isMadeAgain && holdsReplaced(agent, member)) {
                return message(member.name());
            }
        }
        for (Object owner : capture.withTransients()) {
            for (Member member : Members.of(owner.getClass()).all) {
                if (member.isTransient() && isConstructed(owner, member) && holdsReplaced(owner, member)) {
                    return message(member.name() + " of " + owner.getClass().getSimpleName());
                }
            }
        }
        return null;
    }

    private boolean holdsReplaced(Object owner, Member member) {
        Predicate<Object> isEnd = part -> part == owner
                || part == agent
                || (isFilled.test(part) && capture.hasCopied(part))
                || (member.isTransient() && fields.isInjected(agent, part));
        return Reachable.from(member.get(owner), isEnd, OBJECTS_MAX).stream()
                .anyMatch(part -> isReplaced(part) || (isClosedView(part) && member.isTransient() && handsOver(owner)));
    }

    private boolean isReplaced(Object value) {
        return !isFilled.test(value) && capture.hasCopied(value);
    }

    /** Any other transient field is null after a restore, and so holds nothing that is out of date. */
    private static boolean isConstructed(Object owner, Member member) {
        return CONSTRUCTORS
                .get(owner.getClass())
                .assigned()
                .contains(member.field().getName());
    }

    /** Whether an object's constructor reads a field whose value is replaced, and so may pass that on. */
    private boolean handsOver(Object owner) {
        Bytecode.Use use = CONSTRUCTORS.get(owner.getClass());
        return Members.of(owner.getClass()).stored.stream()
                .filter(member -> use.read().contains(member.field().getName()))
                .map(member -> member.get(owner))
                .anyMatch(value -> value != null && isReplaced(value));
    }

    /** Whether it is an object of the JDK that may show another, such as a key set, and does not tell which. */
    private static boolean isClosedView(Object value) {
        Class<?> type = value.getClass();
        if (!Forms.isOfJdk(type) || !(Form.of(type) instanceof Form.Refused)) {
            return false;
        }
        return type.isHidden()
                ? Serial.captured(value) == null
                : value instanceof Formatter
                        || value instanceof Iterator
                        || ((value instanceof Iterable || value instanceof Map)
                                && (type.getEnclosingClass() != null || !Modifier.isPublic(type.getModifiers())));
    }

    private static String message(String field) {
        return "its field " + field
                + " is not stored, and holds an object that is, which it would lose sight of after a"
                + " restore. Keep that object in a final field of the agent, or set the field only when it is first used";
    }
}

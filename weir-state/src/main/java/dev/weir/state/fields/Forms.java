package dev.weir.state.fields;

import dev.weir.api.AgentRef;
import dev.weir.api.ByteEmitter;
import dev.weir.api.DurableStreamWriter;
import dev.weir.api.Effect;
import dev.weir.api.Emitter;
import dev.weir.api.Pending;
import dev.weir.api.Retry;
import dev.weir.api.Secret;
import dev.weir.api.internal.Host;
import java.io.Serializable;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which classes can be stored. Whatever is not known to be read back exactly is refused. */
final class Forms {
    static final ClassValue<Form> ALL = new ClassValue<>() {
        @Override
        protected Form computeValue(Class<?> type) {
            try {
                return classify(type);
            } catch (LinkageError | TypeNotPresentException memberOfMissingClass) {
                return refused(type);
            }
        }
    };

    /** What stands for something outside the agent, or for work under way. */
    private static final List<Class<?>> LIVE = List.of(
            AutoCloseable.class,
            Secret.class,
            Pending.class,
            AgentRef.class,
            Emitter.class,
            ByteEmitter.class,
            Effect.class,
            Retry.class,
            Host.class,
            DurableStreamWriter.class,
            Future.class,
            Executor.class,
            Thread.class);

    /** Scala's, and its mutable collections that have no {@link Container}. A pattern, which weir-embed does not rewrite. */
    private static final Pattern LIVE_NAMES =
            Pattern.compile("dev\\.weir\\.scaladsl\\.(internal\\.|AgentRef|AgentStream).*"
                    + "|scala\\.(concurrent\\.impl\\.|collection\\.(mutable\\.|immutable\\.LazyList)).*");

    private static final Set<String> SERIAL_METHODS =
            Set.of("writeObject", "readObject", "writeReplace", "readResolve", "writeExternal");

    private Forms() {}

    static boolean isLive(Class<?> type) {
        return LIVE.stream().anyMatch(live -> live.isAssignableFrom(type));
    }

    /** Whether its objects lead into Weir itself. */
    static boolean isHandle(Class<?> type) {
        return (type.getPackageName().startsWith(Secret.class.getPackageName()) && !type.isRecord())
                || LIVE.stream().anyMatch(live -> !isOfJdk(live) && live.isAssignableFrom(type));
    }

    @SuppressWarnings("ReferenceEquality")
    static boolean isOfJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    static Form.Refused refused(Class<?> type) {
        return new Form.Refused(type.isHidden() ? "a lambda" : "a " + type.getName());
    }

    private static Form classify(Class<?> type) {
        if (type.isArray()) {
            return type.componentType().isPrimitive() ? Form.Simple.LEAF : Form.Simple.ARRAY;
        }
        if (type == String.class
                || MethodType.methodType(type).unwrap().returnType().isPrimitive()) {
            return Form.Simple.LEAF;
        }
        if (Enum.class.isAssignableFrom(type)) {
            return Form.Simple.ENUM;
        }
        Container container = Containers.of(type);
        if (container != null) {
            return container;
        }
        if (type.isHidden()
                || isHandle(type)
                || isLive(type)
                || LIVE_NAMES.matcher(type.getName()).matches()) {
            return refused(type);
        }
        Class<?> base = type;
        while (base != null && !isOfJdk(base)) {
            base = base.getSuperclass();
        }
        if (base == Object.class || base == Record.class || (base == Number.class && base != type)) {
            Members members = Members.of(type);
            return members.isReadable() && (type.isRecord() || !hasOwnSerialForm(type)) ? members : refused(type);
        }
        Container kind = base == null ? null : Containers.of(base);
        return base != null && kind != null && onlyEvicts(type, base)
                ? kind.forSubclass().orElse(refused(type))
                : refused(type);
    }

    /** Such a class says that its fields are not its state. */
    private static boolean hasOwnSerialForm(Class<?> type) {
        return Serializable.class.isAssignableFrom(type)
                && methodsOf(type).anyMatch(method -> SERIAL_METHODS.contains(method.getName()));
    }

    /**
     * Whether a subclass of a collection leaves reading and filling as they are, and has no field that changes. Filling
     * it asks {@code removeEldestEntry} again, which has to answer as it did.
     */
    private static boolean onlyEvicts(Class<?> type, Class<?> base) {
        Set<String> inherited = Stream.of(base.getMethods())
                .filter(method -> method.getDeclaringClass() != Object.class)
                .map(Method::getName)
                .collect(Collectors.toSet());
        Members members = Members.of(type);
        return methodsOf(type).noneMatch(method -> inherited.contains(method.getName()))
                && members.isReadable()
                && members.all.stream().allMatch(Member::isFinal)
                && !new Bytecode(type).usesChangingField("removeEldestEntry", type.getClassLoader());
    }

    private static Stream<Method> methodsOf(Class<?> type) {
        return Members.hierarchy(type).stream().flatMap(owner -> Stream.of(owner.getDeclaredMethods()));
    }
}

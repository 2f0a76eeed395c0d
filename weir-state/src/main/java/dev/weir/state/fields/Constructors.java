package dev.weir.state.fields;

import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the objects of a record or a plain class when they are read back. */
final class Constructors {
    private static final ClassValue<Constructors> ALL = new ClassValue<>() {
        @Override
        protected Constructors computeValue(Class<?> type) {
            try {
                return new Constructors(type);
            } catch (ReflectiveOperationException e) {
                throw Mismatch.unstorable(Forms.refused(type).what());
            }
        }
    };

    /** Whether a record's constructor may turn the components that it is given into others. */
    final boolean rewrites;

    /** The indexes of the components that a record's constructor does more with than test for null and keep. */
    final List<Integer> inspected;

    private final Class<?> type;

    /** A record's canonical constructor, or else one that leaves all fields zero. */
    private final Constructor<?> main;

    private final @Nullable Constructor<?> withoutParameters;

    private Constructors(Class<?> type) throws ReflectiveOperationException {
        this.type = type;
        if (type.isRecord()) {
            Class<?>[] components = Stream.of(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new);
            main = type.getDeclaredConstructor(components);
            var _ = main.trySetAccessible();
            Bytecode code = new Bytecode(type);
            String descriptor = MethodType.methodType(void.class, components).descriptorString();
            rewrites = code.rewritesComponents(descriptor);
            inspected = code.inspectedParameters(descriptor);
        } else {
            main = Serial.blankConstructor(type);
            rewrites = false;
            inspected = List.of();
        }
        withoutParameters = Stream.of(type.getDeclaredConstructors())
                .filter(constructor -> constructor.getParameterCount() == 0 && constructor.trySetAccessible())
                .findFirst()
                .orElse(null);
    }

    static Constructors of(Class<?> type) {
        return ALL.get(type);
    }

    boolean canInitialize() {
        return withoutParameters != null;
    }

    /** Whether a field that stored objects lack would be without the value that the class's constructors give it. */
    boolean cannotInitialize(Member member) {
        return !type.isRecord()
                && withoutParameters == null
                && (member.field().getType().isPrimitive() || member.blank() == null)
                && new Bytecode(type)
                        .useBy(ConstantDescs.INIT_NAME)
                        .assigned()
                        .contains(member.field().getName());
    }

    /** Returns a record of these components, or with none a plain object whose fields are zero. */
    Object make(@Nullable Object... components) {
        return run(main, components);
    }

    Object initialized() {
        return run(withoutParameters == null ? main : withoutParameters);
    }

    private Object run(Constructor<?> constructor, @Nullable Object... arguments) {
        try {
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            Throwable thrown = Objects.requireNonNullElse(e.getCause(), e);
            if (thrown instanceof Error error) {
                throw error;
            }
            throw new Mismatch(
                    "holds a " + type.getSimpleName() + ", whose constructor threw "
                            + thrown.getClass().getName() + " for it. Have the constructor accept what is stored",
                    thrown);
        }
    }
}

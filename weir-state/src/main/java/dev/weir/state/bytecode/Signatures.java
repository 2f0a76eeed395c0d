package dev.weir.state.bytecode;

import java.lang.classfile.Signature;
import java.lang.classfile.Signature.TypeArg;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a generic type of a class file into one of reflection. What has no upper bound of its own becomes Object. */
final class Signatures {
    private record Generic(Class<?> raw, List<Type> arguments) implements ParameterizedType {
        @Override
        public Type[] getActualTypeArguments() {
            return arguments.toArray(Type[]::new);
        }

        @Override
        public Type getRawType() {
            return raw;
        }

        @Override
        public @Nullable Type getOwnerType() {
            return raw.getDeclaringClass();
        }
    }

    private Signatures() {}

    static Type resolve(Signature signature, ClassCode context) {
        if (!(signature instanceof Signature.ClassTypeSig named)) {
            return Object.class;
        }
        List<Type> arguments = named.typeArgs().stream()
                .map(argument -> argument instanceof TypeArg.Bounded bounded
                                && bounded.wildcardIndicator() != TypeArg.Bounded.WildcardIndicator.SUPER
                        ? resolve(bounded.boundType(), context)
                        : Object.class)
                .toList();
        Class<?> raw = context.load(named.classDesc());
        return arguments.isEmpty() ? raw : new Generic(raw, arguments);
    }
}

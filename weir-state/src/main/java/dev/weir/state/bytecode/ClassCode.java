package dev.weir.state.bytecode;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The methods of a loaded class. A class whose file cannot be read has none. Thread-safe. */
public final class ClassCode {
    private static final ClassValue<ClassCode> CLASSES = new ClassValue<>() {
        @Override
        protected ClassCode computeValue(Class<?> type) {
            return new ClassCode(type);
        }
    };

    private final Class<?> type;
    private final Map<String, MethodModel> methods = new LinkedHashMap<>();
    private final Map<String, Body> bodies = new ConcurrentHashMap<>();

    private volatile @Nullable Map<String, List<Integer>> instrumentedCalls;

    private ClassCode(Class<?> type) {
        this.type = type;
        try (InputStream in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            ClassModel model = in == null ? null : ClassFile.of().parse(in.readAllBytes());
            // Older code may have subroutines, which the analysis does not follow.
            if (model != null && model.majorVersion() >= ClassFile.JAVA_7_VERSION) {
                for (MethodModel method : model.methods()) {
                    methods.put(
                            method.methodName().stringValue()
                                    + method.methodType().stringValue(),
                            method);
                }
            }
        } catch (IOException | IllegalArgumentException unreadable) {
            methods.clear();
        }
    }

    public static ClassCode of(Class<?> type) {
        return CLASSES.get(type);
    }

    public static String nameAndDescriptor(Method method) {
        return method.getName()
                + MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                        .descriptorString();
    }

    /** Returns the code of a method that this class declares, if it has any. */
    public @Nullable Body body(String nameAndDescriptor) {
        MethodModel method = methods.get(nameAndDescriptor);
        return method == null || method.code().isEmpty()
                ? null
                : bodies.computeIfAbsent(nameAndDescriptor, _ -> new Body(type, method));
    }

    /** Returns the bytecode indexes that a method's own calls have as it runs, or null if it is not instrumented. */
    @Nullable
    List<Integer> instrumentedCalls(String nameAndDescriptor) {
        Map<String, List<Integer>> known = instrumentedCalls;
        if (known == null) {
            byte[] file = type.getClassLoader() instanceof Instrumented loader ? loader.instrumentedFile(type) : null;
            known = file == null ? Map.of() : Instrumenter.ownCalls(file);
            instrumentedCalls = known;
        }
        return known.get(nameAndDescriptor);
    }

    public boolean isInstrumented(String nameAndDescriptor) {
        return instrumentedCalls(nameAndDescriptor) != null;
    }

    public List<Body> bodies() {
        return methods.keySet().stream()
                .map(this::body)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Returns the code that a call runs on an object of exactly this class, or null if that is not certain. */
    public @Nullable Body inherited(String nameAndDescriptor) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            ClassCode code = of(owner);
            if (code.methods.isEmpty() || code.methods.containsKey(nameAndDescriptor)) {
                return code.body(nameAndDescriptor);
            }
        }
        // Of an interface's default methods, reflection lists only the most specific.
        for (Method method : type.getMethods()) {
            if (method.isDefault() && nameAndDescriptor.equals(nameAndDescriptor(method))) {
                return of(method.getDeclaringClass()).body(nameAndDescriptor);
            }
        }
        return null;
    }

    /** Loads a type as this class sees it, without initializing it. A missing one counts as Object. */
    public Class<?> load(ClassDesc named) {
        if (named.isArray()) {
            return load(named.componentType()).arrayType();
        }
        if (named.isPrimitive()) {
            return Class.forPrimitiveName(named.displayName());
        }
        String descriptor = named.descriptorString();
        try {
            return Class.forName(
                    descriptor.substring(1, descriptor.length() - 1).replace('/', '.'), false, type.getClassLoader());
        } catch (ClassNotFoundException | LinkageError missing) {
            return Object.class;
        }
    }
}

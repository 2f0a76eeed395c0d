package dev.weir.checker;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.reflect.AccessFlag;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The classes that agents can see: the hierarchy by reflection, and the application's code from its class files. */
final class Program {
    private final ClassLoader loader;
    private final Predicate<Class<?>> isOwn;
    private final Map<ClassDesc, Class<?>> types = new HashMap<>();
    private final Map<Class<?>, Boolean> ownership = new HashMap<>();
    private final Map<Class<?>, Set<Class<?>>> supertypes = new HashMap<>();
    private final Map<Class<?>, Map<String, Body>> bodies = new HashMap<>();
    private final Map<Class<?>, Map<String, Executable>> executables = new HashMap<>();

    Program(ClassLoader loader, Predicate<Class<?>> isOwn) {
        this.loader = loader;
        this.isOwn = isOwn;
    }

    /** Returns {@code Object} for a primitive, an array, and a class that is missing, as an optional library may be. */
    Class<?> type(ClassDesc description) {
        return types.computeIfAbsent(description, _ -> {
            if (!description.isClassOrInterface()) {
                return Object.class;
            }
            String descriptor = description.descriptorString();
            try {
                return Class.forName(
                        descriptor.substring(1, descriptor.length() - 1).replace('/', '.'), false, loader);
            } catch (ClassNotFoundException | NoClassDefFoundError e) {
                return Object.class;
            }
        });
    }

    /** The JDK and Weir's API are never the application's, even in one jar with it. */
    boolean isOwn(Class<?> type) {
        return ownership.computeIfAbsent(
                type,
                _ -> type.getClassLoader() != null
                        && !type.getClassLoader().equals(ClassLoader.getPlatformClassLoader())
                        && !type.isArray()
                        && !isApi(type)
                        && isOwn.test(type));
    }

    static boolean isApi(Class<?> type) {
        return type.getName().startsWith("dev.weir.api.");
    }

    /** Returns the type, then its superclasses, then its interfaces. */
    Set<Class<?>> supertypes(Class<?> type) {
        return supertypes.computeIfAbsent(type, _ -> {
            List<Class<?>> all = new ArrayList<>();
            for (Class<?> next = type; next != null; next = next.getSuperclass()) {
                all.add(next);
            }
            for (int i = 0; i < all.size(); i++) {
                all.addAll(List.of(all.get(i).getInterfaces()));
            }
            Set<Class<?>> distinct = new LinkedHashSet<>(all);
            distinct.add(Object.class);
            return distinct;
        });
    }

    /** Returns the application's methods that a class declares, by name and descriptor. */
    Map<String, Body> declared(Class<?> type) {
        return isOwn(type) ? bodies.computeIfAbsent(type, Program::read) : Map.of();
    }

    /** Returns a method or constructor that a class declares, for its annotations and generic types. */
    @Nullable
    Executable reflected(Class<?> owner, String nameAndDescriptor) {
        return executables.computeIfAbsent(owner, Program::reflect).get(nameAndDescriptor);
    }

    private static Map<String, Executable> reflect(Class<?> type) {
        Map<String, Executable> all = new HashMap<>();
        for (Constructor<?> constructor : Members.of(type::getDeclaredConstructors)) {
            all.put(ConstantDescs.INIT_NAME + descriptor(void.class, constructor.getParameterTypes()), constructor);
        }
        for (Method method : Members.of(type::getDeclaredMethods)) {
            all.put(method.getName() + descriptor(method.getReturnType(), method.getParameterTypes()), method);
        }
        return all;
    }

    @Nullable
    Body resolve(Class<?> receiver, Call call) {
        return resolve(receiver, call.name() + call.type().descriptorString());
    }

    /** Returns the method that runs on an object of a class, unless it is abstract or a library's. */
    @Nullable
    Body resolve(Class<?> receiver, String nameAndDescriptor) {
        Body best = null;
        for (Class<?> type : supertypes(receiver)) {
            Body body = declared(type).get(nameAndDescriptor);
            // A class's method wins over any default, and a default over those that it overrides.
            if (body != null
                    && (best == null
                            || (best.owner().isInterface() && best.owner().isAssignableFrom(type)))) {
                best = body;
            }
        }
        return best == null || best.has(AccessFlag.ABSTRACT) ? null : best;
    }

    /** Returns the application's methods that run when those of a supertype are called, in a fixed order. */
    List<Body> overriding(Class<?> receiver, Class<?> supertype) {
        return Members.of(supertype::getDeclaredMethods).stream()
                .filter(method -> (method.getModifiers() & (Modifier.STATIC | Modifier.PRIVATE)) == 0)
                .map(method -> method.getName() + descriptor(method.getReturnType(), method.getParameterTypes()))
                .sorted()
                .flatMap(method -> Stream.ofNullable(resolve(receiver, method)))
                .toList();
    }

    static String descriptor(Class<?> result, Class<?>... parameters) {
        return java.lang.invoke.MethodType.methodType(result, parameters).toMethodDescriptorString();
    }

    /** Returns the field, if it is the application's. */
    @Nullable
    Field field(FieldInstruction access) {
        for (Class<?> type : supertypes(type(access.owner().asSymbol()))) {
            if (isOwn(type)) {
                for (Field field : Members.of(type::getDeclaredFields)) {
                    if (access.name().equalsString(field.getName())) {
                        return field;
                    }
                }
            }
        }
        return null;
    }

    private static Map<String, Body> read(Class<?> type) {
        String resource = "/" + type.getName().replace('.', '/') + ".class";
        try (InputStream in = type.getResourceAsStream(resource)) {
            if (in == null) {
                throw new IOException("The replay check cannot read " + type.getName()
                        + ", because its class loader does not have the resource " + resource + ".");
            }
            ClassModel model = ClassFile.of().parse(in.readAllBytes());
            String file = model.findAttribute(Attributes.sourceFile())
                    .map(source -> source.sourceFile().stringValue())
                    .orElse(null);
            Map<String, Body> methods = new LinkedHashMap<>();
            for (MethodModel method : model.methods()) {
                methods.put(
                        method.methodName().stringValue() + method.methodType().stringValue(),
                        new Body(type, method, file));
            }
            return methods;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

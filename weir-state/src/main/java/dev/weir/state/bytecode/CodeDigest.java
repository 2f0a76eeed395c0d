package dev.weir.state.bytecode;

import dev.weir.api.internal.AgentAdapter;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** Tells whether the code of an implementation has changed. Thread-safe. */
public final class CodeDigest {
    /** The nearest classes come first, so only distant ones are left out of a very large application. */
    private static final int CLASSES_MAX = 2000;

    /** A class in a descriptor or a generic signature. */
    private static final Pattern NAMED = Pattern.compile("L([\\p{javaJavaIdentifierPart}/]+)[;<]");

    private static final ClassValue<Integer> DIGESTS = new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> implementation) {
            AgentAdapter.For link = implementation.getAnnotation(AgentAdapter.For.class);
            return compute(link != null ? link.value() : implementation);
        }
    };

    private CodeDigest() {}

    /**
     * Returns a digest of the class files of an implementation and of the application's classes that it names, directly or
     * not. Equal files give equal digests in any JVM. No class is initialized.
     */
    public static int of(Class<?> implementation) {
        return DIGESTS.get(implementation);
    }

    private static int compute(Class<?> root) {
        CRC32C digest = new CRC32C();
        List<Class<?>> reached = new ArrayList<>(List.of(root));
        Set<String> seen = new HashSet<>(Set.of(root.getName()));
        for (int i = 0; i < reached.size() && i < CLASSES_MAX; i++) {
            Class<?> type = reached.get(i);
            byte[] file = file(type);
            digest.update(type.getName().getBytes(StandardCharsets.UTF_8));
            digest.update(file);
            for (String name : namedIn(file)) {
                if (!name.startsWith("java.") && !name.startsWith("dev.weir.api.") && seen.add(name)) {
                    try {
                        Class<?> other = Class.forName(name, false, type.getClassLoader());
                        if (isOfApplication(other, root)) {
                            reached.add(other);
                        }
                    } catch (ClassNotFoundException | LinkageError missing) {
                        // Code that is not there cannot run.
                    }
                }
            }
        }
        return (int) digest.getValue();
    }

    /** A class that was generated at run time has an empty file. */
    private static byte[] file(Class<?> type) {
        try (InputStream in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return in == null ? new byte[0] : in.readAllBytes();
        } catch (IOException unreadable) {
            return new byte[0];
        }
    }

    private static Set<String> namedIn(byte[] file) {
        Set<String> names = new TreeSet<>();
        try {
            for (PoolEntry entry : ClassFile.of().parse(file).constantPool()) {
                if (entry instanceof ClassEntry named && !named.asInternalName().startsWith("[")) {
                    names.add(named.asInternalName().replace('/', '.'));
                } else if (entry instanceof Utf8Entry text && text.stringValue().contains(";")) {
                    for (Matcher matcher = NAMED.matcher(text.stringValue()); matcher.find(); ) {
                        names.add(matcher.group(1).replace('/', '.'));
                    }
                }
            }
        } catch (IllegalArgumentException malformed) {
            // Its bytes count all the same.
        }
        return names;
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isOfApplication(Class<?> type, Class<?> root) {
        ClassLoader loader = type.getClassLoader();
        if (loader == null || loader == ClassLoader.getPlatformClassLoader()) {
            return false;
        }
        return topPackage(type).equals(topPackage(root))
                || (loader == root.getClassLoader()
                        && Objects.equals(
                                type.getProtectionDomain().getCodeSource(),
                                root.getProtectionDomain().getCodeSource()));
    }

    private static String topPackage(Class<?> type) {
        String name = type.getPackageName();
        int end = name.indexOf('.', name.indexOf('.') + 1);
        return end < 0 ? name : name.substring(0, end);
    }
}

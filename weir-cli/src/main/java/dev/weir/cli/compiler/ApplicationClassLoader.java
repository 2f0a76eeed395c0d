package dev.weir.cli.compiler;

import dev.weir.state.bytecode.Instrumented;
import dev.weir.state.bytecode.Instrumenter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds an application's classes in memory, so that a later compilation cannot change them under a running server. Of
 * Weir it shows only the API and the logger, so the application is free to choose its own version of any other library.
 * It instruments every class that it defines.
 */
public final class ApplicationClassLoader extends URLClassLoader implements Instrumented {
    private static final List<String> SHARED_PACKAGES = List.of("dev.weir.api.", "org.jspecify.", "org.slf4j.");

    static {
        registerAsParallelCapable();
    }

    private final Map<String, byte[]> classFiles;
    private final LibraryFiles libraries = new LibraryFiles();
    private @Nullable Path ownFolder;

    /** The class path holds the application's resources and libraries. */
    public ApplicationClassLoader(Map<String, byte[]> classFiles, List<Path> classPath) throws IOException {
        super(new URL[0], new Shared());
        this.classFiles = classFiles;
        for (Path entry : classPath) {
            addURL(entry.toUri().toURL());
        }
    }

    /** Returns the application's own classes, by name. */
    public Map<String, byte[]> classFiles() {
        return Collections.unmodifiableMap(classFiles);
    }

    public List<Path> classPath() {
        return Stream.of(getURLs()).map(LibraryFiles::pathOf).toList();
    }

    /**
     * Returns every class of the application and none of its libraries', without initializing any.
     *
     * @throws CompilationException if one extends a class that is not there
     */
    public List<Class<?>> classes() {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : classFiles.keySet()) {
            try {
                classes.add(loadClass(name));
            } catch (ClassNotFoundException | LinkageError e) {
                throw new CompilationException("The class " + name + " cannot be loaded: " + e
                        + ". A library that it needs must have the scope compile or runtime, and run on Java "
                        + Runtime.version().feature() + ".");
            }
        }
        return classes;
    }

    void deleteOnClose(Path folder) {
        ownFolder = folder;
    }

    @Override
    public void close() throws IOException {
        super.close();
        libraries.close();
        if (ownFolder != null) {
            Folders.delete(ownFolder);
        }
    }

    /** Gives the replay check the very code that runs, without what instrumenting adds. */
    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
        byte[] classFile = name.endsWith(".class")
                ? classFiles.get(name.substring(0, name.lastIndexOf('.')).replace('/', '.'))
                : null;
        return classFile == null ? super.getResourceAsStream(name) : new ByteArrayInputStream(classFile);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] own = classFiles.get(name);
        if (own != null) {
            byte[] file = Objects.requireNonNullElse(Instrumenter.instrument(own, locksOf(own)), own);
            return defineClass(name, file, 0, file.length);
        }
        LibraryFiles.Found found = findInLibraries(name);
        String packageName = name.substring(0, Math.max(0, name.lastIndexOf('.')));
        synchronized (libraries) {
            // A library may ask its package for the versions that its jar states.
            if (getDefinedPackage(packageName) == null) {
                definePackage(
                        packageName, Objects.requireNonNullElseGet(found.manifest(), Manifest::new), found.source());
            }
        }
        byte[] file = Objects.requireNonNullElse(
                Instrumenter.instrument(found.bytes(), Instrumenter.Locks.NONE), found.bytes());
        return defineClass(name, file, 0, file.length, new CodeSource(found.source(), (CodeSigner[]) null));
    }

    private LibraryFiles.Found findInLibraries(String name) throws ClassNotFoundException {
        String path = name.replace('.', '/') + ".class";
        URL url = findResource(path);
        if (url == null) {
            throw new ClassNotFoundException(name);
        }
        try {
            return libraries.read(url, path);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private Instrumenter.Locks locksOf(byte[] file) throws ClassNotFoundException {
        ClassModel model = ClassFile.of().parse(file);
        for (ClassEntry parent : Stream.concat(model.superclass().stream(), model.interfaces().stream())
                .toList()) {
            if (Serializable.class.isAssignableFrom(
                    loadClass(parent.asInternalName().replace('/', '.')))) {
                return Instrumenter.Locks.ALL_BUT_METHODS;
            }
        }
        return Instrumenter.Locks.ALL;
    }

    @Override
    public byte @Nullable [] instrumentedFile(Class<?> type) {
        byte[] own = classFiles.get(type.getName());
        try {
            return own != null
                    ? Instrumenter.instrument(own, locksOf(own))
                    : Instrumenter.instrument(findInLibraries(type.getName()).bytes(), Instrumenter.Locks.NONE);
        } catch (ClassNotFoundException _) {
            // It was generated at run time.
            return null;
        }
    }

    /** The JDK and the shared packages. None of Weir's resources, so none of its service providers, is seen through it. */
    private static final class Shared extends ClassLoader {
        static {
            registerAsParallelCapable();
        }

        Shared() {
            super(getPlatformClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (SHARED_PACKAGES.stream().noneMatch(name::startsWith)) {
                throw new ClassNotFoundException(name);
            }
            return Shared.class.getClassLoader().loadClass(name);
        }
    }
}

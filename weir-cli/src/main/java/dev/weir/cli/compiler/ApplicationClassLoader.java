package dev.weir.cli.compiler;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Holds an application's classes in memory, so that a later compilation cannot change them under a running server. */
public final class ApplicationClassLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    private final Map<String, byte[]> classFiles;

    ApplicationClassLoader(Map<String, byte[]> classFiles, Path resources) throws IOException {
        super(new URL[] {resources.toUri().toURL()}, ApplicationClassLoader.class.getClassLoader());
        this.classFiles = classFiles;
    }

    /** Returns every class of the application, without initializing any. */
    public List<Class<?>> classes() {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : classFiles.keySet()) {
            try {
                classes.add(loadClass(name));
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException("The compiled class " + name + " cannot be loaded", e);
            }
        }
        return classes;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] classFile = classFiles.get(name);
        if (classFile == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, classFile, 0, classFile.length);
    }
}

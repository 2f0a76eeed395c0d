package dev.weir.cli.compiler;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * The result of the last compilation, in one zip file. The file is replaced by a rename and read whole, so any number
 * of processes share it without a lock. Its last entry is named after the inputs, which also shows that it is complete.
 */
record ClassCache(Path file) {
    /** Returns the class files by class name, if the cache is intact and was made from these inputs. */
    Optional<Map<String, byte[]>> read(String fingerprint) {
        Map<String, byte[]> classFiles = new TreeMap<>();
        try (ZipInputStream zip = new ZipInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                if (entry.getName().equals(fingerprint)) {
                    return Optional.of(classFiles);
                }
                classFiles.put(entry.getName(), zip.readAllBytes());
            }
            return Optional.empty();
        } catch (IOException missingOrDamaged) {
            return Optional.empty();
        }
    }

    void write(String fingerprint, Map<String, byte[]> classFiles) throws IOException {
        Files.createDirectories(file.getParent());
        Path draft = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID());
        try {
            try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
                for (Map.Entry<String, byte[]> classFile : classFiles.entrySet()) {
                    zip.putNextEntry(new ZipEntry(classFile.getKey()));
                    zip.write(classFile.getValue());
                }
                zip.putNextEntry(new ZipEntry(fingerprint));
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}

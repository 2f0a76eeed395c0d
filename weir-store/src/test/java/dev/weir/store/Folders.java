package dev.weir.store;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Inspects, copies and harms data folders. */
final class Folders {
    private Folders() {}

    static void delete(Path folder) throws IOException {
        for (var path : walk(folder).reversed()) {
            Files.delete(path);
        }
    }

    static void copy(Path from, Path to) throws IOException {
        for (var path : walk(from)) {
            Files.copy(path, to.resolve(from.relativize(path)));
        }
    }

    /** Every name in the folder with its bytes, to compare with later. */
    static Map<Path, ByteBuffer> contents(Path folder) throws IOException {
        var contents = new TreeMap<Path, ByteBuffer>();
        for (var path : walk(folder)) {
            contents.put(path, ByteBuffer.wrap(Files.isDirectory(path) ? new byte[0] : Files.readAllBytes(path)));
        }
        return contents;
    }

    /** The last file, by name, of those whose name contains the text. */
    static Path newest(Path folder, String namePart) throws IOException {
        return walk(folder).stream()
                .filter(path -> Files.isRegularFile(path)
                        && path.getFileName().toString().contains(namePart))
                .toList()
                .getLast();
    }

    static void cut(Path file, long length) throws IOException {
        try (var open = new RandomAccessFile(file.toFile(), "rw")) {
            open.setLength(length);
        }
    }

    static void flip(Path file, long position) throws IOException {
        var bytes = Files.readAllBytes(file);
        int index = Math.toIntExact(position);
        bytes[index] = (byte) ~bytes[index];
        Files.write(file, bytes);
    }

    static void zero(Path file, long from, long to) throws IOException {
        try (var open = new RandomAccessFile(file.toFile(), "rw")) {
            open.seek(from);
            open.write(new byte[Math.toIntExact(to - from)]);
        }
    }

    /** Takes bytes out, so that those after them move up. */
    static void remove(Path file, long from, long to) throws IOException {
        var bytes = Files.readAllBytes(file);
        try (var out = Files.newOutputStream(file)) {
            out.write(bytes, 0, (int) from);
            out.write(bytes, (int) to, bytes.length - (int) to);
        }
    }

    private static List<Path> walk(Path folder) throws IOException {
        try (var paths = Files.walk(folder)) {
            return paths.sorted().toList();
        }
    }
}

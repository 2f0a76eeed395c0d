package dev.weir.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What somebody who copies a file or a folder gets, with a character for each byte. */
final class StoredBytes {
    private StoredBytes() {}

    static String in(Path place) throws IOException {
        StringBuilder contents = new StringBuilder();
        try (Stream<Path> files = Files.walk(place)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                contents.append(Files.readString(file, ISO_8859_1));
            }
        }
        return contents.toString();
    }
}

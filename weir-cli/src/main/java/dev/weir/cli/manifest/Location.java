package dev.weir.cli.manifest;

import java.nio.file.Path;
import org.yaml.snakeyaml.error.Mark;

/** A line of the manifest, counted from 1. */
record Location(Path file, int line) {
    static Location of(Path file, Mark mark) {
        return new Location(file, mark.getLine() + 1);
    }

    String describe(String message) {
        return file + ":" + line + ": " + message;
    }

    ManifestException error(String message) {
        return new ManifestException(describe(message));
    }
}

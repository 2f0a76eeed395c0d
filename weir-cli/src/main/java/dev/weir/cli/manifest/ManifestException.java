package dev.weir.cli.manifest;

/** The manifest is missing or wrong. The message names the file, the line and the fix. */
public final class ManifestException extends RuntimeException {
    ManifestException(String message) {
        super(message);
    }
}

package dev.weir.cli.compiler;

/** The application has no sources, or they do not compile. */
public final class CompilationException extends RuntimeException {
    CompilationException(String message) {
        super(message);
    }
}

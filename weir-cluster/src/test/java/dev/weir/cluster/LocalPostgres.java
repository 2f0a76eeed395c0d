package dev.weir.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A PostgreSQL server of a test's own, on loopback. Without PostgreSQL the test is skipped, or fails in CI. */
public final class LocalPostgres implements AutoCloseable {
    private static final String SCRIPT =
            Path.of("../scripts/postgres.sh").toAbsolutePath().normalize().toString();
    private static final int NOT_INSTALLED = 127;

    private final Path folder;
    private final int port;
    private Process server;
    private int databases;

    public LocalPostgres(int port) {
        this.port = port;
        try {
            // Not within the test's own folder, which the server's user may be unable to enter.
            folder = Files.createTempDirectory("weir-postgres");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        start();
    }

    public int port() {
        return port;
    }

    public void start() {
        Path log = folder.resolve("log");
        try {
            server = new ProcessBuilder(SCRIPT, "serve", folder.toString(), Integer.toString(port))
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .start();
            while (!accepts()) {
                if (server.waitFor(50, TimeUnit.MILLISECONDS)) {
                    assertThat(server.exitValue()).as(Files.readString(log)).isEqualTo(NOT_INSTALLED);
                    assertThat(System.getenv("CI")).as("PostgreSQL is missing").isNotEqualTo("true");
                    System.err.println("SKIPPED: PostgreSQL was not found. Install version 14 or later.");
                    abort();
                }
            }
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private boolean accepts() {
        try (Connection _ = connect(urlOf("postgres"))) {
            return true;
        } catch (SQLException _) {
            return false;
        }
    }

    /** Has the server quit at once, so that the next start recovers from its log. */
    public void crash() {
        run("kill", "-QUIT", Long.toString(server.pid()));
        server.onExit().join();
    }

    /** Returns the URL of a new, empty database. */
    public String newDatabase() {
        String name = "test" + ++databases;
        sql(urlOf("postgres"), "CREATE DATABASE " + name);
        return urlOf(name);
    }

    private String urlOf(String database) {
        return "postgresql://weir@127.0.0.1:" + port + "/" + database;
    }

    public static Connection connect(String url) throws SQLException {
        return DriverManager.getConnection("jdbc:" + url.replace("weir@", ""), "weir", "");
    }

    /** Returns the rows of a statement, each with its columns joined by spaces. */
    public static List<String> sql(String url, String statement) {
        try (Connection connection = connect(url);
                Statement query = connection.createStatement()) {
            List<String> lines = new ArrayList<>();
            if (query.execute(statement)) {
                for (ResultSet rows = query.getResultSet(); rows.next(); ) {
                    StringJoiner line = new StringJoiner(" ");
                    for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                        line.add(rows.getString(column));
                    }
                    lines.add(line.toString());
                }
            }
            return lines;
        } catch (SQLException e) {
            throw new AssertionError(statement, e);
        }
    }

    /** Runs one of PostgreSQL's clients, which has to succeed. */
    public static void client(String... arguments) {
        run(Stream.concat(Stream.of(SCRIPT), Stream.of(arguments)).toArray(String[]::new));
    }

    private static void run(String... command) {
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.onExit().join().exitValue()).as(output).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (server.isAlive()) {
            crash();
        }
        run("rm", "-rf", folder.toString());
    }
}

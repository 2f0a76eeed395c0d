package dev.weir.benchmarks.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.benchmarks.load.BenchmarkException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A server on loopback, which is killed when this is closed or the benchmark ends. */
public final class ServerProcess implements AutoCloseable {
    private static final Duration START_MAX = Duration.ofMinutes(1);

    private final ProcessBuilder command;
    private final int healthPort;
    private final URI origin;
    private volatile Process process;

    /** Returns once {@code healthPort} answers a request, whatever it says. */
    ServerProcess(ProcessBuilder command, int port, int healthPort) throws IOException {
        this.command =
                command.redirectOutput(ProcessBuilder.Redirect.DISCARD).redirectError(ProcessBuilder.Redirect.INHERIT);
        this.healthPort = healthPort;
        origin = originAt(port);
        process = command.start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        awaitHealth();
    }

    /** Kills the server, and returns the seconds until another is healthy on the same data. */
    public double restart() throws IOException {
        close();
        long start = System.nanoTime();
        process = command.start();
        awaitHealth();
        return (System.nanoTime() - start) / 1e9;
    }

    /** Lets the server end in good order. */
    public void stop() {
        process.destroy();
        process.onExit().orTimeout(2, TimeUnit.MINUTES).join();
    }

    private void awaitHealth() {
        for (long start = System.nanoTime(); !answers(healthPort); LockSupport.parkNanos(5_000_000)) {
            if (!process.isAlive() || System.nanoTime() - start > START_MAX.toNanos()) {
                throw new BenchmarkException(command.command().getFirst() + " did not start");
            }
        }
    }

    private static boolean answers(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(US_ASCII));
            return socket.getInputStream().read() >= 0;
        } catch (IOException notYet) {
            return false;
        }
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    static URI originAt(int port) {
        return URI.create("http://127.0.0.1:" + port);
    }

    public URI origin() {
        return origin;
    }

    long pid() {
        return process.pid();
    }

    public Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** Reads Linux's account of the process. Elsewhere it fails. */
    public double residentMebibytes(boolean peak) throws IOException {
        String line = Files.readAllLines(Path.of("/proc/" + pid() + "/status")).stream()
                .filter(each -> each.startsWith(peak ? "VmHWM" : "VmRSS"))
                .findAny()
                .orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", "")) / 1024.0;
    }

    /** Reads Linux's account too. */
    public ThreadTimes threadTimes() throws IOException {
        return ThreadTimes.of(pid());
    }

    public static boolean tellsResidentMemory() {
        return Files.exists(Path.of("/proc/self/status"));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}

package effects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.weir.api.AgentRef;
import dev.weir.api.AgentStream;
import dev.weir.api.Agents;
import dev.weir.api.Durable;
import dev.weir.api.Recovery;
import dev.weir.api.Retry;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;

final class CallerAgent implements Caller {
    @Override
    public AgentStream<String> listen(int port) {
        return Durable.effect("listen").stream(String.class, out -> {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))
                        .lines()
                        .forEach(out::emit);
            }
        });
    }

    @Override
    public AgentStream<String> poison(String file) {
        return Durable.effect("poison").retry(Retry.attempts(3)).stream(String.class, Recovery.resume(), out -> {
            out.emit("token " + out.attempt());
            Files.writeString(Path.of(file), out.attempt() + " after " + out.recordedCount() + "\n", CREATE, APPEND);
            while (!Files.exists(Path.of(file + out.attempt()))) {
                Thread.sleep(20);
            }
            // The server turns a direct call of halt into an exception, and this source has to end the process.
            Runtime.class.getMethod("halt", int.class).invoke(Runtime.getRuntime(), 137);
        });
    }

    @Override
    public AgentStream<Integer> forward(AgentStream<Integer> amounts) {
        AgentRef<Tally> tally = Agents.get(Tally.class);
        return AgentStream.produce(out -> tally.call()
                .echo(amounts.map(amount -> {
                    tally.trigger(other -> other.add(amount));
                    return tally.call().add(amount);
                }))
                .forEach(out::emit));
    }
}

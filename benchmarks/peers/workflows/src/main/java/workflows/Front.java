package workflows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.Executors;

/** Serves {@code POST /KIND/KEY/steps/FROM}, as Weir's agent does, and answers once the workflow has finished. */
final class Front {
    static final int STEPS = 10;

    interface Workflows {
        int run(String id, int from);
    }

    private Front() {}

    static void serve(int port, Map<String, Workflows> kinds) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 128);
        kinds.forEach(
                (kind, workflows) -> http.createContext("/" + kind + "/", exchange -> answer(exchange, workflows)));
        http.setExecutor(Executors.newCachedThreadPool());
        http.start();
    }

    private static void answer(HttpExchange exchange, Workflows workflows) throws IOException {
        String[] path = exchange.getRequestURI().getPath().split("/", -1);
        try (exchange) {
            try {
                send(
                        exchange,
                        200,
                        Integer.toString(workflows.run(path[2] + "-" + path[4], Integer.parseInt(path[4]))));
            } catch (RuntimeException e) {
                // The load tool would try a 500 again, and so hide the failure.
                send(exchange, 424, e.toString());
            }
        }
    }

    private static void send(HttpExchange exchange, int status, String text) throws IOException {
        byte[] body = text.getBytes(UTF_8);
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }
}

package support;

import dev.weir.api.AgentStream;
import dev.weir.api.Claims;
import dev.weir.api.Durable;
import dev.weir.api.RefusedException;
import dev.weir.api.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;

final class CustomerAgent implements Customer {
    private final Set<String> refunded = new HashSet<>();

    @Override
    public String refund(Claims claims, String order) {
        if (!refunded.add(order)) {
            throw new RefusedException(409, "ALREADY_REFUNDED", "This order has been refunded.");
        }
        return "A receipt goes to " + claims.get("email").orElse("nobody");
    }

    @Override
    public Result<Integer, String> price(String order) {
        return order.equals("tea") ? Result.ok(300) : Result.err("unknown order");
    }

    @Override
    public void refuse(int status) {
        Durable.run("ask", _ -> {
            throw new RefusedException(status, "UNAVAILABLE", "Not today.");
        });
    }

    @Override
    public void crash() {
        throw new IllegalStateException("jdbc:postgresql://db.internal/prod refused ada@example.com");
    }

    @Override
    public AgentStream<String> crashLater() {
        return AgentStream.produce(out -> {
            out.emit("first");
            crash();
        });
    }

    @Override
    public AgentStream<String> chat(Claims claims, AgentStream<String> questions) {
        return questions.map(question -> {
            if (question.equals("more")) {
                throw new RefusedException(402, "NO_CREDIT", "Top up to go on.");
            }
            return Durable.run(
                    "model",
                    String.class,
                    _ -> question + " " + claims.all("groups").size());
        });
    }

    @Override
    public AgentStream<String> pay(AgentStream<String> files) {
        return AgentStream.produce(out -> {
            for (String file : files) {
                Durable.run(
                        "pay",
                        _ -> Files.writeString(
                                Path.of(file), "paid\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND));
                out.emit("paid");
            }
        });
    }

    @Override
    public AgentStream<String> sealed(AgentStream<String> input) {
        return input;
    }
}

package bindings;

import dev.weir.api.AgentStream;
import dev.weir.api.ByteStream;
import dev.weir.api.StreamCancelledException;
import dev.weir.api.UByte;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

public final class MillAgent implements Mill {
    private final List<String> notes = new ArrayList<>();

    @Override
    public AgentStream<String> prefix(String prefix, AgentStream<String> input) {
        return input.map(prefix::concat);
    }

    @Override
    public AgentStream<String> prefixFromHeader(String prefix, AgentStream<String> input) {
        return prefix(prefix, input);
    }

    @Override
    public AgentStream<String> prefixTwice(String prefix, String more, AgentStream<String> input) {
        return prefix(prefix + more, input);
    }

    @Override
    public long sum(AgentStream<Integer> input) {
        long sum = 0;
        for (int number : input) {
            if (number < 0) {
                throw new IllegalArgumentException("A negative number");
            }
            sum += number;
        }
        return sum;
    }

    @Override
    public Optional<String> first(AgentStream<String> input) {
        return input.pull();
    }

    @Override
    public void watch(AgentStream<String> input) {
        try {
            input.forEach(notes::add);
            notes.add("completed");
        } catch (StreamCancelledException e) {
            notes.add("cancelled");
        }
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    @Override
    public AgentStream<Order> orders(AgentStream<Order> input) {
        return input.map(order -> order);
    }

    @Override
    public AgentStream<List<Integer>> rows(AgentStream<List<Integer>> input) {
        return input;
    }

    @Override
    public AgentStream<UByte> audio(AgentStream<UByte> input) {
        return ByteStream.wrap(input);
    }

    @Override
    public AgentStream<String> echo(AgentStream<String> input) {
        return input;
    }
}

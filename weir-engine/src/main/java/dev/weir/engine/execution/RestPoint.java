package dev.weir.engine.execution;

import dev.weir.api.AgentStream;
import dev.weir.api.ByteEmitter;
import dev.weir.api.Emitter;
import dev.weir.api.internal.Carried;
import dev.weir.api.internal.Host;
import dev.weir.api.internal.Source;
import dev.weir.api.internal.Sources;
import dev.weir.engine.port.InputPort;
import dev.weir.state.rest.RestPoints;
import dev.weir.state.value.Captures;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one producer holds while it waits for its input, as found at its first read. Touched only by that task. */
final class RestPoint implements Source.Inspector {
    private static final String NO_LOOP =
            "it reads its input otherwise than in map, filter, flatMap, partition, or a for loop, forEach or fold in produce. Use one of those";

    private final Instance instance;
    private final Class<?> implementation;
    private final List<Object> places = new ArrayList<>(1);
    private final List<Carried> carried = new ArrayList<>(0);
    private final List<String> initialClasses = new ArrayList<>(0);
    private @Nullable String obstacle;
    private boolean loops;

    /** {@code place} is the input or the signal at which the task is about to wait, and {@code waited} whether it has waited for anything before. */
    RestPoint(Instance instance, Class<?> implementation, @Nullable Source<?> stream, Object place, boolean waited) {
        this.instance = instance;
        this.implementation = implementation;
        Source<?> last = null;
        for (Source<?> next = stream; next != null; next = next.upstream(this)) {
            last = next;
        }
        if (last instanceof InputPort.Reader reader && !reader.port().ref().isOfOperation()) {
            places.add(reader.port());
        } else {
            obstacle(NO_LOOP);
        }
        if (!places.contains(place)) {
            obstacle(NO_LOOP);
        }
        // A rebuild has to get the same side to read the input as did before, and only knows which to start first.
        long signals = places.stream().filter(Host.Signal.class::isInstance).count();
        if (signals > 1 || (signals == 1 && waited)) {
            obstacle(
                    "it reads a side of a partition that is split again, or waits before its first read. Sort the items in one loop");
        }
    }

    @Override
    public void function(Object function) {
        if (obstacle == null) {
            obstacle = Captures.obstacle(function, this::survives);
        }
    }

    /** Whether a captured value is as good after a rebuild as it was before. */
    private boolean survives(Object value) {
        if (value instanceof AgentStream<?> stream) {
            Source<?> unread = Sources.unread(stream);
            return unread == null || unread instanceof InputPort.Reader;
        }
        boolean isEmitter = value instanceof Emitter || value instanceof ByteEmitter;
        return (isEmitter && value.getClass().getPackageName().equals(Emitter.class.getPackageName()))
                || instance.keepsIdentity(value);
    }

    @Override
    public void loop(List<StackWalker.StackFrame> frames) {
        loops = true;
        if (obstacle == null) {
            obstacle = RestPoints.obstacleInLoop(frames, implementation);
        }
    }

    @Override
    public void carried(Carried value) {
        carried.add(value);
        initialClasses.add(value.get().getClass().getName());
    }

    @Override
    public void signal(Host.Signal signal) {
        places.add(signal);
    }

    @Override
    public void obstacle(String why) {
        obstacle = obstacle == null ? why : obstacle;
    }

    @Nullable
    String obstacle() {
        return obstacle;
    }

    /** Returns where the task is at rest. */
    List<Object> places() {
        return obstacle == null ? places : List.of();
    }

    List<String> initialClasses() {
        return initialClasses;
    }

    List<Carried> carried() {
        return carried;
    }

    /** Whether it loops over one side of a partition, which a rebuild could not close once the loop is over. */
    boolean loopsOverSide() {
        return loops && places.stream().anyMatch(Host.Signal.class::isInstance);
    }
}

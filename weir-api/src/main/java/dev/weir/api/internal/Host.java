package dev.weir.api.internal;

import org.jspecify.annotations.Nullable;

/** What the API needs from whatever runs the calling code: an agent's scheduler or, outside an agent, the JVM. */
public abstract class Host {
    private static final Host OUTSIDE = new Outside();
    private static final ThreadLocal<Host> CURRENT = ThreadLocal.withInitial(() -> OUTSIDE);

    /** Returns the host of the calling thread. */
    public static Host current() {
        return CURRENT.get();
    }

    /** Whether the calling thread is an agent's, rather than an effect's or any other. */
    public static boolean isInAgent() {
        return current().agentHost() != null;
    }

    /** Returns the agent of the calling thread, or says that there is none. */
    public static AgentHost agent() {
        AgentHost agent = current().agentHost();
        if (agent == null) {
            throw new IllegalStateException(
                    "This works only in an agent's constructor, methods and producers, not inside an effect or on another thread. To test an agent, run it in weir-testkit.");
        }
        return agent;
    }

    protected @Nullable AgentHost agentHost() {
        return null;
    }

    /** Makes this the host of the calling thread for the rest of that thread's life. */
    protected final void adoptThread() {
        CURRENT.set(this);
    }

    /** Starts a thread that acts for whichever task is running. The caller passes a gate right afterwards. */
    public abstract void startHelper(Runnable body);

    /** Returns a gate between a task and its helper. Waiting at it does not let other tasks run. */
    public abstract Gate newGate();

    public abstract Signal newSignal();

    /** Stops the agent, and returns true, before its code can take a step because of an exception that lack of memory caused. */
    protected boolean stopIfOutOfMemory(Throwable thrown) {
        return false;
    }

    /** Lets other tasks run for as long as one of them holds a lock that the calling task is about to take. */
    protected void awaitLock(Object lock) {}

    /** Lets tasks of one agent wait for each other. */
    public interface Signal {
        /** Lets other tasks run until one calls {@link #wakeAll}. Returns false at once where there are no tasks. */
        boolean await();

        void wakeAll();
    }

    private static final class Outside extends Host implements Signal {
        @Override
        public void startHelper(Runnable body) {
            Thread thread = new Thread(body, "weir-producer");
            thread.setDaemon(true);
            thread.start();
        }

        @Override
        public Gate newGate() {
            return Gate.create();
        }

        @Override
        public Signal newSignal() {
            return this;
        }

        @Override
        public boolean await() {
            return false;
        }

        @Override
        public void wakeAll() {}
    }
}

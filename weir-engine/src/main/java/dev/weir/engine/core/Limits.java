package dev.weir.engine.core;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A node's limits and timeouts. They are set before the engine starts and not changed afterwards. */
public final class Limits {
    private Duration inputWaitTimeout = Duration.ofMinutes(5);
    private Duration agentIdleTimeout = Duration.ofMinutes(2);
    private Duration stepTimeout = Duration.ofSeconds(30);
    private @Nullable Duration suspectDelay = Duration.ofSeconds(1);
    private long agentSizeMax = Runtime.getRuntime().maxMemory() / 2;
    private int agentsResidentMax = 32_768;
    private long agentBytesMax = Runtime.getRuntime().maxMemory() / 3;
    private long chunkBytesMax = Math.min(512L << 20, Runtime.getRuntime().maxMemory() / 16);
    private int effectDeliveriesPerSecond = 5000 * Runtime.getRuntime().availableProcessors();
    private long streamBytesMax = 64L << 30;
    private int forksPerSourceMax = 1024;
    private int forksPerSecondMax = 200;
    private long forkHistoryBytesMax = 64L << 20;
    private int smallStateBytes = 4096;
    private Checkpointing checkpointing = Checkpointing.AS_NEEDED;
    private boolean acceptsFormat1Changes;
    private boolean commitsAwaitQuickTurns = true;
    private @Nullable Duration retention;

    /** How long a method body may wait for one item, since later calls wait behind it. */
    public Duration inputWaitTimeout() {
        return inputWaitTimeout;
    }

    public Limits inputWaitTimeout(Duration value) {
        inputWaitTimeout = value;
        return this;
    }

    /** How long an agent with nothing to do stays in memory. */
    public Duration agentIdleTimeout() {
        return agentIdleTimeout;
    }

    public Limits agentIdleTimeout(Duration value) {
        agentIdleTimeout = value;
        return this;
    }

    /** How long an agent's code may run or block without a step before it is stopped. */
    public Duration stepTimeout() {
        return stepTimeout;
    }

    public Limits stepTimeout(Duration value) {
        stepTimeout = value;
        return this;
    }

    /**
     * How long after the start an agent goes on that was running when the process last ended. Null treats it like any other,
     * for tests that crash the engine at every commit.
     */
    public @Nullable Duration suspectDelay() {
        return suspectDelay;
    }

    public Limits suspectDelay(@Nullable Duration value) {
        suspectDelay = value;
        return this;
    }

    /** How much of the heap one agent's fields may take before it is paused. */
    public long agentSizeMax() {
        return agentSizeMax;
    }

    public Limits agentSizeMax(long value) {
        agentSizeMax = value;
        return this;
    }

    /** How many agents are in memory before idle ones leave early. */
    public int agentsResidentMax() {
        return agentsResidentMax;
    }

    public Limits agentsResidentMax(int value) {
        agentsResidentMax = value;
        return this;
    }

    /** How much of the heap loaded agents and their unfinished calls may take. */
    public long agentBytesMax() {
        return agentBytesMax;
    }

    public Limits agentBytesMax(long value) {
        agentBytesMax = value;
        return this;
    }

    /** How much of the heap the chunks that are kept for readers may take. The tails of streams may take as much again. */
    public long chunkBytesMax() {
        return chunkBytesMax;
    }

    public Limits chunkBytesMax(long value) {
        chunkBytesMax = value;
        return this;
    }

    /**
     * How often in a second streaming effects hand items to their agents. Beyond that they hand over several at a time. A delivery
     * costs about 35 µs from there to the socket, so the default keeps those to a third of the processors.
     */
    public int effectDeliveriesPerSecond() {
        return effectDeliveriesPerSecond;
    }

    public Limits effectDeliveriesPerSecond(int value) {
        effectDeliveriesPerSecond = value;
        return this;
    }

    /** How large one stream may grow. */
    public long streamBytesMax() {
        return streamBytesMax;
    }

    public Limits streamBytesMax(long value) {
        streamBytesMax = value;
        return this;
    }

    /** How many forks a plain stream may have, or a session and its forks together. */
    public int forksPerSourceMax() {
        return forksPerSourceMax;
    }

    public Limits forksPerSourceMax(int value) {
        forksPerSourceMax = value;
        return this;
    }

    /** How many forks the node makes in a second. */
    public int forksPerSecondMax() {
        return forksPerSecondMax;
    }

    public Limits forksPerSecondMax(int value) {
        forksPerSecondMax = value;
        return this;
    }

    /** How much journal the fork of an agent may copy. */
    public long forkHistoryBytesMax() {
        return forkHistoryBytesMax;
    }

    public Limits forkHistoryBytesMax(long value) {
        forkHistoryBytesMax = value;
        return this;
    }

    /** Up to which size a state is stored with every turn. */
    public int smallStateBytes() {
        return smallStateBytes;
    }

    public Limits smallStateBytes(int value) {
        smallStateBytes = value;
        return this;
    }

    /** When checkpoints are taken. The two extremes let a test compare a restored agent with one that never stopped. */
    public enum Checkpointing {
        NEVER,
        AS_NEEDED,
        /** At every rest point, after which the agent is loaded from the store again. */
        RELOADING
    }

    public Checkpointing checkpointing() {
        return checkpointing;
    }

    public Limits checkpointing(Checkpointing value) {
        checkpointing = value;
        return this;
    }

    /** Whether an event's commit waits for a quick agent's turn. Without that, a test can crash wherever a slow turn would allow. */
    public boolean commitsAwaitQuickTurns() {
        return commitsAwaitQuickTurns;
    }

    public Limits commitsAwaitQuickTurns(boolean value) {
        commitsAwaitQuickTurns = value;
        return this;
    }

    /** Whether an agent of format 1 goes on although the code would not give its latest results again. */
    public boolean acceptsFormat1Changes() {
        return acceptsFormat1Changes;
    }

    public Limits acceptsFormat1Changes(boolean value) {
        acceptsFormat1Changes = value;
        return this;
    }

    /** How long what is finished is kept, or null for ever. */
    public @Nullable Duration retention() {
        return retention;
    }

    public Limits retention(@Nullable Duration value) {
        retention = value;
        return this;
    }
}

package dev.weir.engine;

import dev.weir.engine.core.Key;
import dev.weir.engine.journal.Entry;
import dev.weir.store.Batch;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.util.List;

/** One process's view of a disk. A commit reaches the disk only when it syncs, which a fault can prevent. */
final class SimulatedStore implements Store {
    /** What can go wrong with a commit. */
    enum Mishap {
        CRASH_BEFORE_SYNC,
        CRASH_AFTER_SYNC,
        ERROR_AND_LOST,
        /** The commit reports an error, yet turns out to be there when the store recovers. */
        ERROR_BUT_APPLIED
    }

    private final World world;
    private boolean dead;
    private boolean failed;
    private Batch inDoubt;

    SimulatedStore(World world) {
        this.world = world;
    }

    void kill() {
        dead = true;
    }

    @Override
    public byte[] get(byte[] key) {
        world.steps.read();
        if (world.readsFail) {
            throw new StoreException("The simulated disk does not read");
        }
        byte[] value = world.disk.get(key);
        Runnable meanwhile = world.afterNextRead.remove(new Key(key));
        if (meanwhile != null) {
            meanwhile.run();
        }
        return value;
    }

    @Override
    public List<Entry> scan(byte[] from, byte[] to, int entriesMax, long bytesMax) {
        world.steps.read();
        if (world.scansFail) {
            throw new StoreException("The simulated disk does not scan");
        }
        return world.scan(from, to, entriesMax, bytesMax);
    }

    @Override
    public void commit(Batch batch) {
        if (dead || failed || world.diskFull) {
            throw new StoreException("The simulated disk does not write");
        }
        world.steps.step();
        Mishap mishap = world.mishaps.remove(++world.commits);
        if (mishap == null || mishap == Mishap.CRASH_AFTER_SYNC) {
            world.disk.commit(batch);
        }
        if (mishap == null) {
            world.steps.step();
            return;
        }
        failed = true;
        inDoubt = mishap == Mishap.ERROR_BUT_APPLIED ? batch : null;
        if (mishap == Mishap.CRASH_BEFORE_SYNC || mishap == Mishap.CRASH_AFTER_SYNC) {
            world.restart();
        }
        throw new StoreException("Simulated " + mishap);
    }

    @Override
    public void recover() {
        if (world.diskFull) {
            throw new StoreException("The simulated disk is full");
        }
        if (inDoubt != null && !dead) {
            world.disk.commit(inDoubt);
        }
        inDoubt = null;
        failed = false;
    }

    @Override
    public void close() {
        kill();
    }
}

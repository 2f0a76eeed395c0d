package dev.weir.store;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/** Words failures of the disk and of RocksDB for an operator. */
final class Failures {
    private Failures() {}

    /** Explains why {@code action}, a verb phrase that takes the folder as its object, failed. */
    static StoreException explain(String action, Path folder, Exception cause) {
        if (cause instanceof StoreException explained) {
            return explained;
        }
        var detail = String.valueOf(cause.getMessage());
        if (cause instanceof RocksDBException rocks && isDamage(rocks, detail)) {
            return damaged(folder, detail, cause);
        }
        if (detail.contains("No space left on device")) {
            return diskFull(folder, "Free some space", cause);
        }
        return new StoreException(
                "Cannot " + action + " the data folder " + folder + " (" + cause
                        + "). Check its permissions and its disk.",
                cause);
    }

    static StoreException diskFull(Path folder, String fix, @Nullable Exception cause) {
        return new StoreException(
                "The disk of the data folder " + folder + " is full. " + fix + "; nothing acknowledged is lost.",
                cause);
    }

    static StoreDamagedException damaged(Path folder, String detail, @Nullable Exception cause) {
        return new StoreDamagedException(
                "The data folder " + folder + " is damaged: " + detail + ". Restore it from a backup.", cause);
    }

    /** RocksDB opens only files that it wrote, so one that is missing is damage as well. */
    private static boolean isDamage(RocksDBException failure, String detail) {
        var status = failure.getStatus();
        return (status != null && status.getCode() == Status.Code.Corruption)
                || detail.contains("No such file or directory");
    }
}

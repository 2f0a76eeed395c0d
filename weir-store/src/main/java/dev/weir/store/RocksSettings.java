package dev.weir.store;

import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.Filter;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WALRecoveryMode;
import org.rocksdb.WriteBufferManager;
import org.rocksdb.WriteOptions;

/** How RocksDB is tuned. It owns native objects, so it must outlive the database that uses it. */
final class RocksSettings implements AutoCloseable {
    private static final long MIB = 1 << 20;
    /** Follows the heap, so that one setting bounds the whole process. */
    private static final long MEMORY_BYTES =
            Math.max(48 * MIB, Runtime.getRuntime().maxMemory() / 3);

    /** Also bounds the log that a start after a crash replays. */
    private static final long MEMTABLE_BYTES = Math.min(32 * MIB, MEMORY_BYTES / 6);

    /** Larger values go to blob files, which compaction seldom rewrites. Smaller ones are read faster from a table. */
    private static final long BLOB_BYTES_MIN = 32 * 1024;

    private final Cache cache = new LRUCache(MEMORY_BYTES, 4, false, 0.5);
    private final WriteBufferManager memtables = new WriteBufferManager(MEMORY_BYTES / 2, cache);
    private final Filter bloomFilter = new BloomFilter(10);

    final WriteOptions synced = new WriteOptions().setSync(true);
    final Options options = new Options();

    RocksSettings() {
        // Replay stops at the first bad record. RocksStore decides whether that lost anything acknowledged.
        options.setWalRecoveryMode(WALRecoveryMode.PointInTimeRecovery);
        options.setMergeOperatorName("uint64add");
        // Preallocating the log makes no sync faster, and on a tight disk it takes the room that a flush needs.
        options.setAllowFAllocate(false);
        // Writing over an old log does: a sync that need not record a new file size takes half as long.
        options.setRecycleLogFileNum(2);

        options.setWriteBufferManager(memtables)
                .setWriteBufferSize(MEMTABLE_BYTES)
                .setMaxWriteBufferNumber(4)
                .setAllowConcurrentMemtableWrite(false)
                .setMemtableWholeKeyFiltering(true)
                .setMemtablePrefixBloomSizeRatio(0.02)
                // The first read after a range deletion sorts all those in the memtable again.
                .setMemtableMaxRangeDeletions(2000);

        options.setTableFormatConfig(new BlockBasedTableConfig()
                        .setBlockCache(cache)
                        .setBlockSize(16 * 1024)
                        .setFilterPolicy(bloomFilter)
                        .setCacheIndexAndFilterBlocks(true)
                        .setPinL0FilterAndIndexBlocksInCache(true))
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setEnableBlobFiles(true)
                .setMinBlobSize(BLOB_BYTES_MIN)

                // Spreads a flush's writes out, so that a commit's sync does not queue behind all of them.
                .setBytesPerSync(MIB)
                .setMaxOpenFiles(Descriptors.STORE_FILES)
                // Each shard rounds its share up, and keeps at least one file.
                .setTableCacheNumshardbits(3)
                .setSkipStatsUpdateOnDbOpen(true);

        options.setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setMaxLogFileSize(MIB)
                .setKeepLogFileNum(3)
                .setStatsDumpPeriodSec(0)
                .setStatsPersistPeriodSec(0);
    }

    @Override
    public void close() {
        options.close();
        synced.close();
        bloomFilter.close();
        memtables.close();
        cache.close();
    }
}

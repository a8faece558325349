package dev.sluice.internal.join.table;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.TaskContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The way from a key to a join's build rows. No key leads to a row with a null, unless that key {@link
 * TableKey#matchesNulls matches nulls}. In a table without keys, every lookup leads to all rows.
 *
 * <p>A table is made in stages, each of which ends before the next starts: {@link #allocate}, {@link #sortJobs}, {@link
 * #fillJobs}, {@link #finish}. The jobs of a stage may run on different threads. From then on it does not change, and
 * any thread may read it. It can be closed at any stage.
 */
public final class JoinTable implements AutoCloseable {
    /** In place of a row id. All its bytes are alike, so that memory can be filled with it. */
    public static final int NO_ROW = -1;

    /** The slots of a hash table are numbered by {@code int}, and there are two for each row. */
    private static final int MAX_ROWS = 1_000_000_000;

    private final StoredKeys keys;
    private final KeyCoding coding;
    private final KeyIndex index;
    private final Chains chains;
    private final PartitionedCodes codes;

    /** Chooses the kind of table and allocates nothing. The rows are borrowed. */
    public JoinTable(TaskContext task, StoredRows rows, List<TableKey> tableKeys) {
        if (rows.rowCount() > MAX_ROWS) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED, "a join's build side has at most " + MAX_ROWS + " rows");
        }
        this.keys = new StoredKeys(rows, tableKeys);
        this.coding = KeyCoding.of(task, tableKeys);
        this.index = KeyIndex.of(task, coding, rows.rowCount(), keys);
        this.chains = new Chains(rows.idLimit());
        this.codes = new PartitionedCodes(keys, coding, index);
    }

    public long bytesToAllocate() {
        return index.bytes() + chains.bytes() + codes.bytes();
    }

    /** What it holds once it is finished, without the rows. */
    public long bytes() {
        return index.bytes() + (hasUniqueKeys() ? 0 : chains.bytes());
    }

    public void allocate(Pool pool) {
        index.allocate(pool);
        chains.allocate(pool);
        codes.allocate(pool);
    }

    /** The jobs that sort the rows into the index's partitions. */
    public List<Job> sortJobs() {
        return IntStream.range(0, codes.chunkCount())
                .mapToObj(chunk -> Job.once(() -> codes.sort(chunk, chains)))
                .toList();
    }

    /** The jobs that fill the index, one for each partition. */
    public List<Job> fillJobs() {
        List<Job> jobs = new ArrayList<>();
        for (int partition = 0; partition < index.partitionCount(); partition++) {
            jobs.add(index.fill(partition, codes, chains));
        }
        return jobs;
    }

    /** Frees what probes do not need. */
    public void finish() {
        codes.close();
        if (hasUniqueKeys()) {
            chains.close();
        }
    }

    public TableKind kind() {
        return index.kind();
    }

    /** Borrowed. */
    public StoredRows rows() {
        return keys.rows();
    }

    /** Whether no key leads to any row. */
    public boolean matchesNothing() {
        return codes.rowsBefore(index.partitionCount()) == 0;
    }

    public boolean hasUniqueKeys() {
        return !chains.anyLinked();
    }

    /** The next row with the same key, or {@link #NO_ROW}. */
    public int next(int id) {
        return hasUniqueKeys() ? NO_ROW : chains.next(id);
    }

    /** {@link #next} as a function. */
    public IntUnaryOperator links() {
        return this::next;
    }

    public boolean matchesNulls(int key) {
        return keys.matchesNulls(key);
    }

    /** A lookup for one thread, of blocks that have their keys at {@code keyChannels}. */
    public KeyLookup newLookup(int[] keyChannels) {
        return new KeyLookup(keys, coding, index, keyChannels);
    }

    @Override
    public void close() {
        codes.close();
        chains.close();
        index.close();
    }
}

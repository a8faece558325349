package dev.sluice.internal.join.spill;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.JoinKey;
import dev.sluice.internal.memory.Hash;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.RowHasher;
import dev.sluice.internal.vector.Rows;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One side of a join in files by the hash of its keys, so that rows which can match have the same number. Each depth of
 * splitting hashes differently. Thread-safe.
 *
 * <p>Rows with a null in a null-aware key have the last file, and concern all the rows of the other side.
 */
public final class Partitions implements Destination, AutoCloseable {
    private static final int HASH_BITS = 4;
    private static final int OF_NULLS = 1 << HASH_BITS;
    public static final int COUNT = OF_NULLS + 1;

    private static final long SALT = 0x9B05688C2B3E6C1FL;

    private final JoinColumns columns;
    private final RowType side;
    private final int[] keyChannels;
    private final long salt;

    // Guarded by this.
    private final @Nullable RowFile[] files = new RowFile[COUNT];

    private Partitions(JoinColumns columns, RowType side, int[] keyChannels, int depth) {
        this.columns = columns;
        this.side = side;
        this.keyChannels = keyChannels;
        this.salt = SALT * (depth + 1);
    }

    public static Partitions ofBuild(JoinColumns columns, int depth) {
        return new Partitions(columns, columns.storedType, columns.storedKeyChannels, depth);
    }

    public static Partitions ofProbe(JoinColumns columns, int depth) {
        return new Partitions(columns, columns.probeType, columns.probeKeyChannels, depth);
    }

    @Override
    public int fileCount() {
        return COUNT;
    }

    @Override
    public void route(Block page, int from, int count, int[] numbers, int at) {
        if (keyChannels.length == 0) {
            Arrays.fill(numbers, at, at + count, 0);
            return;
        }
        long[] hashes = new RowHasher().hash(page, keyChannels, Rows.range(from, count), count);
        for (int i = 0; i < count; i++) {
            numbers[at + i] = numberOf(hashes[i]);
        }
        for (int key = 0; key < keyChannels.length; key++) {
            FlatVector values = page.column(keyChannels[key]).base();
            JoinKey.Nulls nulls = columns.keys.get(key).nulls();
            for (int i = 0; nulls != JoinKey.Nulls.EQUAL && values.mayHaveNulls() && i < count; i++) {
                if (values.isNull(from + i)) {
                    // Rows that match nothing may go anywhere, and together they would be a key that cannot be split.
                    numbers[at + i] = nulls == JoinKey.Nulls.UNKNOWN ? OF_NULLS : numberOf(at + i);
                }
            }
        }
    }

    @Override
    public synchronized RowFile file(OperatorContext context, int number) {
        RowFile file = files[number];
        if (file == null) {
            file = new RowFile(context, side);
            files[number] = file;
        }
        return file;
    }

    /** Whether splitting the rows that go with a partition would only put them together again. */
    public static boolean isOfNulls(int number) {
        return number == OF_NULLS;
    }

    public SpilledRows rowsOf(int number) {
        return rowsWhere(other -> other == number);
    }

    /** The rows that concern those of one partition of the other side. */
    public SpilledRows rowsFor(int number) {
        return rowsWhere(
                other -> other == number || (columns.isNullAware() && (isOfNulls(number) || isOfNulls(other))));
    }

    public SpilledRows allRows() {
        return rowsWhere(number -> true);
    }

    @Override
    public synchronized void close() {
        Arrays.stream(files).filter(Objects::nonNull).forEach(RowFile::close);
        Arrays.fill(files, null);
    }

    private synchronized SpilledRows rowsWhere(IntPredicate wanted) {
        SpilledRows rows = new SpilledRows();
        for (int number = 0; number < COUNT; number++) {
            RowFile file = files[number];
            if (file != null && wanted.test(number)) {
                rows.prepend(file);
            }
        }
        return rows;
    }

    private int numberOf(long hash) {
        return (int) (Hash.of(hash ^ salt) >>> (Long.SIZE - HASH_BITS));
    }
}

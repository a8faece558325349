package dev.sluice.bench.memory;

import static dev.sluice.type.Type.BIGINT;

import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A table that computes its rows as they are read, and so takes no memory. Every value has 64 random bits, so no
 * encoding makes a row smaller. The rows repeat after {@code distinctRows}, and until then no column repeats a value.
 */
record RandomRows(long rows, long distinctRows) implements Table, TableSnapshot {
    static final RowType TYPE = RowType.of(List.of("key", "a", "b", "c"), List.of(BIGINT, BIGINT, BIGINT, BIGINT));
    static final int COLUMNS = 4;
    static final int ROW_BYTES = COLUMNS * Long.BYTES;

    private static final int BATCH_ROWS = 4096;
    private static final int SPLIT_ROWS = 16 * BATCH_ROWS;

    private record Range(long start, long end) implements Split {}

    RandomRows(long rows) {
        this(rows, rows);
    }

    static long value(long row, int column) {
        return scramble(row * COLUMNS + column);
    }

    /** One to one. */
    static long scramble(long value) {
        long bits = (value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L;
        bits = (bits ^ (bits >>> 29)) * 0xBF58476D1CE4E5B9L;
        return bits ^ (bits >>> 32);
    }

    @Override
    public RowType rowType() {
        return TYPE;
    }

    @Override
    public TableSnapshot snapshot() {
        return this;
    }

    @Override
    public SplitSource splits(ScanContext scan) {
        return SplitSource.of(LongStream.iterate(0, start -> start < rows, start -> start + SPLIT_ROWS)
                .mapToObj(start -> new Range(start, Math.min(rows, start + SPLIT_ROWS)))
                .toList());
    }

    @Override
    public BatchSource open(Split split, ScanContext scan) {
        Range range = (Range) split;
        return new BatchSource() {
            private final long[] values = new long[BATCH_ROWS];
            private long next = range.start();

            @Override
            public @Nullable Batch next() {
                int count = (int) Math.min(BATCH_ROWS, range.end() - next);
                next += count;
                return count == 0 ? null : batch(scan.memory(), next - count, count, values);
            }
        };
    }

    private Batch batch(MemoryPool pool, long start, int count, long[] values) {
        List<Column> columns = new ArrayList<>();
        try {
            for (int column = 0; column < COLUMNS; column++) {
                long row = start % distinctRows;
                for (int i = 0; i < count; i++) {
                    values[i] = value(row, column);
                    row = row + 1 == distinctRows ? 0 : row + 1;
                }
                columns.add(Column.ofLongs(pool, BIGINT, values, null, count));
            }
        } catch (RuntimeException e) {
            columns.forEach(Column::close);
            throw e;
        }
        return Batch.of(TYPE, count, columns);
    }
}

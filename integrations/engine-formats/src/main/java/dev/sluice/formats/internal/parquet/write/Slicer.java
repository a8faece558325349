package dev.sluice.formats.internal.parquet.write;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.error.SluiceException;
import java.util.stream.IntStream;

/**
 * Cuts batches into slices of a bounded size when flat, which a batch with one long constant far exceeds. For one thread at a
 * time.
 */
final class Slicer {
    private static final long MAX_ROW_BYTES = 256 << 20;
    private static final int MAX_ROWS = 4096;

    /** Rows for the taker to close, and about the bytes of their values. */
    record Slice(Batch rows, long bytes) {}

    private final int sliceBytes;
    private int usualRows = MAX_ROWS;

    Slicer(int sliceBytes) {
        this.sliceBytes = sliceBytes;
    }

    /** At least one row and at most {@code most}, from a row of the batch on. */
    Slice next(Batch batch, int from, int most) {
        while (true) {
            int count = Math.min(usualRows, most);
            long limit = count == 1 ? MAX_ROW_BYTES : sliceBytes;
            int[] rows = IntStream.range(from, from + count).toArray();
            long bytes = weigh(batch, rows, limit);
            if (bytes <= limit) {
                if (count == usualRows && bytes < sliceBytes / 2) {
                    usualRows = Math.min(MAX_ROWS, 2 * count);
                }
                return new Slice(batch.select(rows), bytes);
            }
            if (count == 1) {
                throw new SluiceException(
                        LIMIT_EXCEEDED, "a row of a Parquet file may take at most " + (MAX_ROW_BYTES >> 20) + " MiB");
            }
            usualRows = count / 2;
        }
    }

    private static long weigh(Batch batch, int[] rows, long limit) {
        try (Batch slice = batch.select(rows)) {
            long bytes = 0;
            for (int i = 0; i < slice.rowType().size() && bytes <= limit; i++) {
                bytes += weigh(slice.column(i), limit);
            }
            return bytes;
        }
    }

    /** It stops counting past the limit. */
    private static long weigh(Column column, long limit) {
        long bytes = (long) Long.BYTES * column.size();
        switch (column.type().kind()) {
            case VARCHAR, BINARY -> bytes += column.readLengths(new int[column.size()]);
            case LIST, MAP -> {
                if (Long.BYTES * column.readLengths(new int[column.size()]) > limit) {
                    return limit + 1;
                }
                try (Column elements = column.elements()) {
                    bytes += weigh(elements, limit);
                }
            }
            case STRUCT -> {
                for (int i = 0; i < column.type().fields().size(); i++) {
                    try (Column field = column.field(i)) {
                        bytes += weigh(field, limit);
                    }
                }
            }
            default -> {}
        }
        return bytes;
    }
}

package dev.sluice.internal.window;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** The functions that give the value of one other row. */
final class OtherRows {
    private static final int NONE = -1;

    private OtherRows() {}

    /** The value that many rows on in the partition. Where there is no such row, the current row's fallback or null. */
    static WindowColumn shifted(Segment segment, String column, int distance, @Nullable String fallback) {
        PagedColumn values = segment.column(column);
        return rows -> {
            int[] ids = new int[rows.count];
            for (int i = 0; i < ids.length; i++) {
                long row = (long) rows.first + i + distance;
                ids[i] = row >= rows.partitionStarts[i] && row < rows.partitionEnds[i] ? (int) row : NONE;
            }
            return fallback == null
                    ? values.gatherOrNull(ids, ids.length)
                    : gatherOr(segment.pool(), values, ids, segment.column(fallback), rows.first);
        };
    }

    /** The value of the frame's row with this index, from 0; a negative index counts from the end, where -1 is last. */
    static WindowColumn inFrame(Segment segment, String column, Frames frames, int index) {
        PagedColumn values = segment.column(column);
        return rows -> {
            frames.find(rows);
            int[] ids = new int[rows.count];
            for (int i = 0; i < ids.length; i++) {
                long row = (long) (index < 0 ? frames.ends[i] : frames.starts[i]) + index;
                ids[i] = row >= frames.starts[i] && row < frames.ends[i] ? (int) row : NONE;
            }
            return values.gatherOrNull(ids, ids.length);
        };
    }

    private static Vector gatherOr(Pool pool, PagedColumn values, int[] ids, PagedColumn fallbacks, int first) {
        try (VectorBuilder builder = VectorBuilder.of(pool, values.type())) {
            builder.expect(ids.length);
            for (int i = 0; i < ids.length; i++) {
                int row = ids[i] == NONE ? first + i : ids[i];
                Page page = (ids[i] == NONE ? fallbacks : values).pageOf(row);
                builder.append(page.values(), row - page.first);
            }
            return builder.build();
        }
    }
}

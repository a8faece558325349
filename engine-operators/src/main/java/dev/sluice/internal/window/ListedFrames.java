package dev.sluice.internal.window;

import dev.sluice.expression.Aggregate;
import dev.sluice.internal.aggregate.OutputMaker;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Vector;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate whose result holds every value of its frame, such as {@code array_agg}. Each different frame is read in
 * full, and a batch is cut short where the frames are large.
 */
final class ListedFrames implements WindowColumn {
    private static final Set<String> NAMES = Set.of("array_agg", "string_agg");
    private static final int VALUES_PER_STEP = 1 << 14;

    private final Folder folder;
    private final Frames frames;
    private final OutputMaker results;

    // The frames of the present batch, the index of each row's, and how far they have been read.
    private @Nullable Spans distinct;
    private int[] indices = {};
    private int span;
    private int readOfSpan;

    /** Takes over the folder. */
    ListedFrames(Segment segment, Framing framing, Folder folder) {
        this.folder = folder;
        this.frames = new Frames(segment, framing);
        this.results = new OutputMaker(segment.pool(), folder.layout());
    }

    static boolean computes(Aggregate aggregate) {
        return aggregate.definition() == null && NAMES.contains(aggregate.function());
    }

    @Override
    public int rowsAtOnce(Places rows) {
        Spans spans = new Spans(rows.count);
        int[] spanOfRow = frames.findDistinct(rows, spans);
        long values = spans.length(0);
        for (int row = 1; row < rows.count; row++) {
            if (spanOfRow[row] != spanOfRow[row - 1]) {
                values += spans.length(spanOfRow[row]);
                if (values > VALUES_PER_STEP) {
                    return row;
                }
            }
        }
        return rows.count;
    }

    @Override
    public @Nullable Vector evaluate(Places rows) {
        if (distinct == null) {
            distinct = new Spans(rows.count);
            indices = frames.findDistinct(rows, distinct);
            span = 0;
        }
        Spans spans = distinct;
        if (span < spans.count) {
            readMore(spans);
            return null;
        }
        if (results.isIdle()) {
            results.set(folder.takeStates(spans.count));
        }
        try (Block made = results.step()) {
            if (made == null) {
                return null;
            }
            distinct = null;
            return spans.spread(made.column(0), indices);
        }
    }

    @Override
    public void close() {
        results.close();
        folder.close();
    }

    private void readMore(Spans spans) {
        long left = -readOfSpan;
        for (int i = span; i < spans.count; i++) {
            left += spans.length(i);
        }
        int[] rows = new int[(int) Math.min(left, VALUES_PER_STEP)];
        int[] groups = new int[rows.length];
        int next = span;
        int read = readOfSpan;
        for (int i = 0; i < rows.length; i++) {
            for (; read == spans.length(next); next++) {
                read = 0;
            }
            rows[i] = spans.starts[next] + read++;
            groups[i] = next;
        }
        if (rows.length == 0 || folder.tryAdd(rows, rows.length, groups, spans.count)) {
            span = rows.length == left ? spans.count : next;
            readOfSpan = rows.length == left ? 0 : read;
        }
    }
}

package dev.sluice.internal.window;

import dev.sluice.expression.Aggregate;
import dev.sluice.internal.aggregate.Call;
import dev.sluice.internal.aggregate.StateLayout;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Int128;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * {@code sum}, {@code avg} and {@code count} of exact numbers of up to 64 bits, over frames: each is the difference of two
 * running totals.
 *
 * <p>The total of the values may wrap. That of their upper halves cannot, and tells how often it did. One thread.
 */
final class SummedFrames implements WindowColumn {
    private static final Set<String> NAMES = Set.of("sum", "avg", "count");
    private static final RowType TOTALS =
            RowType.of(List.of("count", "wrapped", "upper"), List.of(Type.INTEGER, Type.BIGINT, Type.BIGINT));
    private static final int COUNT = 0;
    private static final int WRAPPED = 1;
    private static final int UPPER = 2;

    private final Segment segment;
    private final Pool pool;
    private final Frames frames;
    private final PagedColumn values;
    private final StateLayout layout;
    private final Decoded decoded = new Decoded();

    /** Row <i>n</i> has the totals of the segment's rows before <i>n</i>. Values of 32 bits need no upper total. */
    private final PagedRows totals;

    private final long[] latest = new long[TOTALS.size()];
    private int rowsRead;

    SummedFrames(Segment segment, Framing framing, String column, StateLayout layout) {
        this.segment = segment;
        this.pool = segment.pool();
        this.frames = new Frames(segment, framing);
        this.values = segment.column(column);
        this.layout = layout;
        boolean mayWrap = Layout.widthOf(values.type()) > Integer.BYTES;
        this.totals = new PagedRows(segment.pager(), mayWrap ? TOTALS : TOTALS.select(List.of("count", "wrapped")));
    }

    static boolean computes(Aggregate aggregate, Call call, RowType input) {
        return aggregate.definition() == null
                && NAMES.contains(aggregate.function())
                && call.mask() == null
                && call.inputs().size() == 1
                && Layout.of(input.type(input.indexOf(call.inputs().get(0)))) == Layout.LONG;
    }

    @Override
    public @Nullable Vector evaluate(Places rows) {
        if (rowsRead < segment.rowCount()) {
            addPage();
            return null;
        }
        frames.find(rows);
        RowType stateType = layout.stateType();
        long[] counts = differences(COUNT, rows.count);
        try (Block states = Block.make(
                        stateType,
                        rows.count,
                        channel -> stateType.type(channel).equals(Type.BIGINT)
                                ? FixedVector.ofLongs(pool, Type.BIGINT, counts, null, rows.count)
                                : sums(stateType.type(channel), counts));
                Block results = layout.toOutput(pool, states)) {
            return results.column(0).retain();
        }
    }

    @Override
    public void close() {
        totals.close();
    }

    private void addPage() {
        int count = segment.rows().leftInPage(rowsRead);
        if (!segment.context().reserve(totals.bytesToAppend(Long.BYTES * (count + 1L) * TOTALS.size()))) {
            return;
        }
        long[][] running = runningTotals(decoded.set(values.pageOf(rowsRead).values()));
        segment.context().count("values totalled", count);
        rowsRead += count;
        boolean isLast = rowsRead == segment.rowCount();
        int size = isLast ? count + 1 : count;
        RowType type = totals.type();
        try (Block block = Block.make(
                type, size, channel -> FixedVector.ofLongs(pool, type.type(channel), running[channel], null, size))) {
            totals.append(block, 0, size);
        }
        if (isLast) {
            totals.finish();
        }
    }

    /** Each total before each row of a page, and after the last. */
    private long[][] runningTotals(Decoded page) {
        int count = page.count();
        long[] numbers = page.longs();
        boolean[] nulls = page.nulls();
        long[] counts = new long[count + 1];
        counts[0] = latest[COUNT];
        for (int i = 0; i < count; i++) {
            boolean isNull = nulls != null && nulls[i];
            numbers[i] = isNull ? 0 : numbers[i];
            counts[i + 1] = counts[i] + (isNull ? 0 : 1);
        }
        latest[COUNT] = counts[count];
        long[] wrapped = accumulate(WRAPPED, numbers, count, 0);
        return totals.type().size() > UPPER
                ? new long[][] {counts, wrapped, accumulate(UPPER, numbers, count, Integer.SIZE)}
                : new long[][] {counts, wrapped};
    }

    private long[] accumulate(int channel, long[] numbers, int count, int shift) {
        long[] running = new long[count + 1];
        long total = latest[channel];
        for (int i = 0; i < count; i++) {
            running[i] = total;
            total += numbers[i] >> shift;
        }
        running[count] = total;
        latest[channel] = total;
        return running;
    }

    private long[] differences(int channel, int count) {
        long[] differences = new long[count];
        try (FlatVector atEnds = totals.column(channel).gather(frames.ends, count);
                FlatVector atStarts = totals.column(channel).gather(frames.starts, count)) {
            System.arraycopy(decoded.set(atEnds).longs(), 0, differences, 0, count);
            long[] before = decoded.set(atStarts).longs();
            for (int i = 0; i < count; i++) {
                differences[i] -= before[i];
            }
        }
        return differences;
    }

    private Vector sums(Type type, long[] counts) {
        int count = counts.length;
        boolean[] absent = new boolean[count];
        for (int i = 0; i < count; i++) {
            absent[i] = counts[i] == 0;
        }
        long[] lows = differences(WRAPPED, count);
        if (totals.type().size() > UPPER) {
            long[] highs = differences(UPPER, count);
            if (toHighWords(highs, lows)) {
                return FixedVector.ofWide(pool, type, highs, lows, absent, count);
            }
        }
        return FixedVector.ofLongs(pool, type, Long.BYTES, lows, absent, count);
    }

    /** Turns sums of upper halves into the high words of whole sums; returns whether any sum needs its own. */
    private static boolean toHighWords(long[] uppers, long[] lows) {
        boolean wide = false;
        for (int i = 0; i < uppers.length; i++) {
            long shifted = uppers[i] << Integer.SIZE;
            uppers[i] = (uppers[i] >> Integer.SIZE) + Int128.carry(shifted, lows[i] - shifted);
            wide |= !Int128.fitsLong(uppers[i], lows[i]);
        }
        return wide;
    }
}

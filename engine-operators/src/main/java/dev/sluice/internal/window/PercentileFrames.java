package dev.sluice.internal.window;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.internal.accumulate.AggregateFunctions;
import dev.sluice.internal.accumulate.BoundFunction;
import dev.sluice.internal.aggregate.Call;
import dev.sluice.internal.aggregate.StateLayout;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A median or percentile over frames. {@link OrderStatistics} find the two values around each frame's fraction, and
 * {@code percentile_cont} of just those interpolates, so the result is what the aggregate gives for the whole frame.
 */
final class PercentileFrames implements WindowColumn {
    private static final String CONTINUOUS = "percentile_cont";
    private static final String DISCRETE = "percentile_disc";
    private static final Set<String> NAMES = Set.of("median", CONTINUOUS, DISCRETE);

    /** Each frame takes some dozens of cache misses. */
    private static final int MAX_ROWS_AT_ONCE = 1024;

    private final Segment segment;
    private final Frames frames;
    private final boolean hasFraction;
    private final double fraction;
    private final OrderStatistics statistics;

    /** Null for the discrete percentile. */
    private final @Nullable Folder pairs;

    private PercentileFrames(Segment segment, Framing framing, Call call, String fraction, @Nullable Folder pairs) {
        this.segment = segment;
        this.frames = new Frames(segment, framing);
        FixedVector fractions = (FixedVector) segment.column(fraction).pageOf(0).values();
        this.hasFraction = !fractions.isNull(0);
        this.fraction = fractions.doubleAt(0);
        this.statistics = framing.isWholePartition()
                ? new SortedPartitions(segment, call.inputs().get(0), call.mask())
                : new RankedValues(segment, call.inputs().get(0), call.mask());
        this.pairs = pairs;
    }

    static boolean computes(Aggregate aggregate) {
        return aggregate.definition() == null && NAMES.contains(aggregate.function());
    }

    /** The column {@code fraction} has the same DOUBLE in every row. */
    static Function<Segment, WindowColumn> of(
            Aggregate aggregate, Call call, RowType input, String fraction, Framing framing) {
        if (aggregate.function().equals(DISCRETE)) {
            return segment -> new PercentileFrames(segment, framing, call, fraction, null);
        }
        RowType pair = RowType.of("value", input.type(call.inputs().get(0)), "share", Type.DOUBLE);
        Aggregate between = Aggregate.call(CONTINUOUS, Expression.column("value"), Expression.column("share"));
        BoundFunction function = AggregateFunctions.forRows(between, pair.types(), false);
        Call interpolation = new Call(call.name(), function, pair.names(), null, false);
        StateLayout layout = new StateLayout(pair, List.of(), List.of(interpolation), false);
        return segment -> new PercentileFrames(segment, framing, call, fraction, new Folder(segment, pair, layout));
    }

    @Override
    public int rowsAtOnce(Places rows) {
        return Math.min(rows.count, MAX_ROWS_AT_ONCE);
    }

    @Override
    public @Nullable Vector evaluate(Places rows) {
        if (!statistics.isBuilt()) {
            statistics.build();
            return null;
        }
        Spans distinct = new Spans(rows.count);
        int[] indices = frames.findDistinct(rows, distinct);
        try (Vector results = pairs == null ? pick(distinct) : interpolate(distinct, pairs)) {
            return distinct.spread(results, indices);
        }
    }

    @Override
    public long bytesToSpill() {
        return statistics.sort().bytesToSpill();
    }

    @Override
    public boolean spillStep() {
        return statistics.sort().spillStep();
    }

    @Override
    public void close() {
        statistics.close();
        if (pairs != null) {
            pairs.close();
        }
    }

    private Vector pick(Spans spans) {
        int[] rows = new int[spans.count];
        for (int i = 0; i < rows.length; i++) {
            int count = valuesIn(spans, i);
            int smaller = (int) Math.max(0, Math.ceil(fraction * count) - 1);
            rows[i] = count == 0 ? -1 : statistics.row(spans.starts[i], spans.ends[i], smaller);
        }
        return statistics.values().gatherOrNull(rows, rows.length);
    }

    private Vector interpolate(Spans spans, Folder folder) {
        int[] rows = new int[2 * spans.count];
        int[] groups = new int[rows.length];
        double[] shares = new double[rows.length];
        for (int i = 0; i < rows.length; i++) {
            int span = i / 2;
            int count = valuesIn(spans, span);
            double place = count == 0 ? 0 : fraction * (count - 1);
            groups[i] = span;
            shares[i] = place - (int) place;
            boolean isSecond = i % 2 == 1;
            rows[i] = count == 0 || (isSecond && shares[i] == 0)
                    ? -1
                    : statistics.row(spans.starts[span], spans.ends[span], (int) place + (isSecond ? 1 : 0));
        }
        Pool pool = segment.pool();
        try (Block neighbours = Block.make(
                folder.inputType(),
                rows.length,
                column -> column == 0
                        ? statistics.values().gatherOrNull(rows, rows.length)
                        : FixedVector.ofDoubles(pool, Type.DOUBLE, shares, null, rows.length))) {
            folder.add(neighbours, groups, spans.count);
        }
        try (Block states = folder.takeStates(spans.count);
                Block results = folder.layout().toOutput(pool, states)) {
            return results.column(0).retain();
        }
    }

    /** None count under a null fraction. */
    private int valuesIn(Spans spans, int span) {
        if (!hasFraction) {
            return 0;
        }
        if (!(fraction >= 0 && fraction <= 1)) {
            throw SluiceException.withData(
                    INVALID_ARGUMENT, "the fraction of a percentile is from 0 to 1", Double.toString(fraction));
        }
        return statistics.count(spans.starts[span], spans.ends[span]);
    }
}

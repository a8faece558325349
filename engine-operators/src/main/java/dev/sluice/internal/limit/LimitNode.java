package dev.sluice.internal.limit;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.exchange.LocalExchange;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.internal.scan.ScanNode;
import dev.sluice.internal.sort.OrderByNode;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import java.util.Set;

/**
 * Skips {@code offset} rows and keeps the next {@code count}. It passes no run-time filter down, which would change the
 * rows that it counts.
 *
 * <p>The count is kept by one driver, behind a gather. Drivers that shared a counter would need no gather, but one whose
 * source never answers would never learn that the others had reached the limit.
 */
public final class LimitNode extends UnaryNode {
    /** Past this, each driver's own top rows and the last sort on one driver cost more than one shared sort. */
    private static final long MAX_TOP_N = 100_000;

    private final long offset;
    private final long count;

    private LimitNode(PlanNode source, long offset, long count) {
        super(source, source.outputType());
        this.offset = offset;
        this.count = count;
    }

    public static PlanNode of(PlanNode source, long offset, long count) {
        if (offset < 0 || count < 0) {
            throw new SluiceException(
                    INVALID_ARGUMENT, "a limit cannot be negative, but has count " + count + " and offset " + offset);
        }
        long rows = rowsRead(offset, count);
        if (source instanceof OrderByNode sorted && rows <= MAX_TOP_N) {
            return offset == 0 ? sorted.first(rows) : new LimitNode(sorted.first(rows), offset, count);
        }
        return new LimitNode(source instanceof ScanNode scan ? scan.limited(rows) : source, offset, count);
    }

    @Override
    public String label() {
        return "Limit[" + count + (offset > 0 ? ", offset " + offset : "") + "]";
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        return new LimitNode(BuiltInNode.prune(source, needed), offset, count);
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        Pipeline input = builder.compile(source);
        if (input.driverCount() > 1) {
            input.add("PartialLimit", context -> new Limit(context, 0, rowsRead(offset, count)));
        }
        return LocalExchange.gather(builder, input).add("Limit", context -> new Limit(context, offset, count));
    }

    /** The most rows that the limit takes from its source. */
    private static long rowsRead(long offset, long count) {
        return count == 0 ? 0 : offset + Math.min(count, Long.MAX_VALUE - offset);
    }
}

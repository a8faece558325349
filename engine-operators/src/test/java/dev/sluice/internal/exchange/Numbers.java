package dev.sluice.internal.exchange;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.OperatorContext;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/** A source of the numbers from 0 in a column "n", dealt out to all drivers, which holds no memory between batches. */
public record Numbers(long count, Then then) implements PlanNode {
    public static final RowType TYPE = RowType.of("n", Type.BIGINT);

    /** What each driver does after its last number. */
    public enum Then {
        END,
        STALL,
        FAIL
    }

    public static PlanBuilder numbers(long count, Then then) {
        return PlanBuilder.from(new Numbers(count, then));
    }

    public static PlanBuilder numbers(long count) {
        return numbers(count, Then.END);
    }

    public static PlanBuilder endless() {
        return numbers(Long.MAX_VALUE);
    }

    public static List<List<Long>> rows(long from, long to) {
        return LongStream.range(from, to).mapToObj(List::of).toList();
    }

    @Override
    public RowType outputType() {
        return TYPE;
    }

    @Override
    public List<PlanNode> sources() {
        return List.of();
    }

    @Override
    public String label() {
        return "Numbers";
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        return builder.start(builder.maxDrivers(), "Numbers", context -> new Source(context, count, then));
    }

    private static final class Source extends BlockOperator {
        private final long count;
        private final Then then;
        private long next;

        Source(OperatorContext context, long count, Then then) {
            super(context);
            this.count = count;
            this.then = then;
            this.next = context.driverIndex();
        }

        @Override
        public Blocked isBlocked() {
            return next >= count && then == Then.STALL
                    ? Blocked.of(BlockingReason.SOURCE, new CompletableFuture<>())
                    : null;
        }

        @Override
        protected Block nextOutput() {
            if (next >= count && then == Then.FAIL) {
                throw new SluiceException(INVALID_ARGUMENT, "out of numbers");
            }
            long[] values = new long[context.task().batchRows()];
            int size = 0;
            for (; size < values.length && next < count; next += context.driverCount()) {
                values[size++] = next;
            }
            int rows = size;
            return rows == 0
                    ? null
                    : Block.make(TYPE, rows, column -> FixedVector.ofLongs(pool, Type.BIGINT, values, null, rows));
        }

        @Override
        public boolean needsInput() {
            return false;
        }

        @Override
        public boolean isFinished() {
            return next >= count && then == Then.END;
        }

        @Override
        protected void release() {}
    }
}

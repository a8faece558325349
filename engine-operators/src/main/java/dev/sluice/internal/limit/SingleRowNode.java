package dev.sluice.internal.limit;

import static dev.sluice.error.ErrorCode.TOO_MANY_ROWS;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.exchange.LocalExchange;
import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.operator.OperatorContext;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The value of a scalar subquery: its source's one row, a row of nulls if there is none, or an error if there are more. */
public final class SingleRowNode extends UnaryNode {

    public SingleRowNode(PlanNode source) {
        super(source, source.outputType());
    }

    @Override
    public String label() {
        return "SingleRow";
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        return new SingleRowNode(BuiltInNode.prune(source, needed));
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        return LocalExchange.gather(builder, builder.compile(source)).add("SingleRow", SingleRow::new);
    }

    /** Holds the row until the input ends: a limit downstream must not finish before a second row can show. */
    private final class SingleRow extends BlockOperator {
        private @Nullable Block row;
        private boolean finished;

        SingleRow(OperatorContext context) {
            super(context);
        }

        @Override
        protected @Nullable Block nextOutput() {
            Block input = input();
            if (input != null) {
                if (row != null || input.rowCount() > 1) {
                    throw new SluiceException(TOO_MANY_ROWS, "a subquery used as a value gave more than one row");
                }
                row = takeInput();
            }
            if (!inputEnded() || finished) {
                return null;
            }
            finished = true;
            return row != null
                    ? row.share()
                    : Block.make(
                            outputType(),
                            1,
                            column -> Vectors.constant(pool, outputType().type(column), null, 1));
        }

        @Override
        public boolean isFinished() {
            return finished;
        }

        @Override
        protected void release() {
            if (row != null) {
                row.close();
            }
        }
    }
}

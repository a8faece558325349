package dev.sluice.internal.expand;

import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.operator.OperatorContext;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import java.util.HashSet;
import java.util.Set;

/** Gives each row as many times as its integer column {@code times} says; never, if that is null or not positive. */
public final class RepeatNode extends UnaryNode {
    private final String times;

    public RepeatNode(PlanNode source, String times) {
        super(source, source.outputType());
        this.times = times;
    }

    @Override
    public String label() {
        return "Repeat[" + times + "]";
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        Set<String> read = new HashSet<>(needed);
        read.add(times);
        return new RepeatNode(BuiltInNode.prune(source, read), times);
    }

    @Override
    public PlanNode accept(RuntimeFilter filter) {
        return new RepeatNode(BuiltInNode.push(source, filter), times);
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        return builder.compile(source).add("Repeat", Repeat::new);
    }

    private final class Repeat extends Expand {
        private final Decoded counts = new Decoded();

        Repeat(OperatorContext context) {
            super(context);
        }

        @Override
        long[] copiesOf(Block input) {
            long[] copies =
                    counts.set(input.column(outputType().indexOf(times))).longs();
            boolean[] nulls = counts.nulls();
            for (int row = 0; nulls != null && row < input.rowCount(); row++) {
                copies[row] = nulls[row] ? 0 : copies[row];
            }
            return copies;
        }

        @Override
        Block assemble(Block input, int[] rows, long[] numbers, int count) {
            return input.select(rows, count);
        }
    }
}

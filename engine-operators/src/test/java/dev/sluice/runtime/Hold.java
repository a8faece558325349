package dev.sluice.runtime;

import dev.sluice.batch.Batch;
import dev.sluice.operator.Operator;
import dev.sluice.operator.OperatorContext;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.spill.SpillFile;
import dev.sluice.type.RowType;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;

/** A user's node that holds its rows back until it has them all. It leaves its spill files for the task to close. */
record Hold(PlanNode source) implements PlanNode {
    @Override
    public RowType outputType() {
        return source.outputType();
    }

    @Override
    public List<PlanNode> sources() {
        return List.of(source);
    }

    @Override
    public String label() {
        return "Hold";
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        return builder.compile(source).add("Hold", context -> new Holder(context, outputType()));
    }

    private static final class Holder implements Operator {
        private final Queue<Batch> held = new ArrayDeque<>();
        private final SpillFile file;
        private final AtomicLong heldRows = new AtomicLong();
        private int restored;
        private boolean ended;

        Holder(OperatorContext context, RowType type) {
            this.file = context.newSpillFile(type);
        }

        @Override
        public boolean needsInput() {
            return true;
        }

        @Override
        public void addInput(Batch batch) {
            held.add(batch);
            heldRows.addAndGet(batch.rowCount());
        }

        @Override
        public void noMoreInput() {
            ended = true;
        }

        @Override
        public Batch getOutput() {
            if (!ended || isFinished()) {
                return null;
            }
            return restored < file.batchCount() ? file.read(restored++) : take();
        }

        @Override
        public boolean isFinished() {
            return ended && held.isEmpty() && restored == file.batchCount();
        }

        @Override
        public long spillableBytes() {
            return Long.BYTES * heldRows.get();
        }

        @Override
        public boolean spill() {
            if (!held.isEmpty()) {
                file.write(take());
            }
            return !held.isEmpty();
        }

        @Override
        public void close() {
            held.forEach(Batch::close);
        }

        private Batch take() {
            Batch batch = held.remove();
            heldRows.addAndGet(-batch.rowCount());
            return batch;
        }
    }
}

package dev.sluice.bench.runtime;

import static dev.sluice.bench.runtime.Workloads.check;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.Operator;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The cost of one block, wake and resume. Two drivers share one thread of the engine's scheduler, and each wakes the other
 * and then blocks on a new future. So no future is complete when it is offered, and the driver really leaves its thread.
 */
final class WakeUps {
    private static final int BLOCKS_PER_TRIAL = 20_000;

    private WakeUps() {}

    static List<Figure> measure(String name, boolean traced, Effort effort) {
        TaskOptions options = TaskOptions.builder().trace(traced).build();
        try (Engine engine = Engine.builder().threads(1).build()) {
            Samples trials = effort.measure(() -> {
                Rally rally = new Rally();
                try (Task task = engine.newTask(rally, options)) {
                    long start = System.nanoTime();
                    task.start(2).toRows();
                    long nanos = System.nanoTime() - start;
                    check(rally.blocks == BLOCKS_PER_TRIAL, "the drivers stopped early");
                    return OptionalLong.of(nanos);
                }
            });
            String details = String.format(
                    Locale.ROOT,
                    "median of %d trials of %d; from %.2f to %.2f us",
                    trials.count(),
                    BLOCKS_PER_TRIAL,
                    microsEach(trials, 0),
                    microsEach(trials, 100));
            return List.of(new Figure(
                    name + ": block, wake and resume", microsEach(trials, 50), traced ? 2 : 1, "us", details));
        }
    }

    private static double microsEach(Samples trials, int percent) {
        return trials.millisAt(percent) * 1000 / BLOCKS_PER_TRIAL;
    }

    /** A plan for one run on one thread. */
    private static final class Rally implements PlanNode {
        private CompletableFuture<Void> waiting = new CompletableFuture<>();
        private int blocks;

        @Override
        public RowType outputType() {
            return Workloads.SALES;
        }

        @Override
        public List<PlanNode> sources() {
            return List.of();
        }

        @Override
        public String label() {
            return "Rally";
        }

        @Override
        public Pipeline addTo(PipelineBuilder builder) {
            return builder.start(2, "Player", context -> new Player());
        }

        private final class Player implements Operator {
            private CompletableFuture<Void> turn = CompletableFuture.completedFuture(null);

            @Override
            public @Nullable Blocked isBlocked() {
                check(turn.isDone(), "a blocked driver was asked again");
                waiting.complete(null);
                if (isFinished()) {
                    return null;
                }
                blocks++;
                turn = new CompletableFuture<>();
                waiting = turn;
                return Blocked.of(BlockingReason.OTHER, turn);
            }

            @Override
            public @Nullable Batch getOutput() {
                return null;
            }

            @Override
            public boolean isFinished() {
                return blocks == BLOCKS_PER_TRIAL;
            }

            @Override
            public void close() {
                waiting.complete(null);
            }
        }
    }
}

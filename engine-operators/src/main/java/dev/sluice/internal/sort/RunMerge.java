package dev.sluice.internal.sort;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.TaskContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives the rows of some runs in order, in bounded steps. While there are more runs than memory lets it read at once, it
 * merges the smallest into one. One thread.
 *
 * <p>All that it holds is also on disk, so it gives its memory up by noting how far it has come in each run.
 */
final class RunMerge implements AutoCloseable {
    private static final long MAX_BYTES = 8 << 20;
    private static final int MAX_FAN_IN = 256;

    /** The merges of all of a pipeline's drivers together stay within this part of the memory limit. */
    private static final int LIMIT_DIVISOR = 8;

    /** When memory is short the fan-in falls by up to this factor. Below that, waiting is cheaper than more passes. */
    private static final int MAX_NARROWING = 8;

    private static final long READ_BYTES_PER_STEP = 1 << 20;

    private final OperatorContext context;
    private final Pool pool;
    private final SortOrder order;
    private final Runs runs;
    private List<Run> inputs = List.of();

    /** Where the inputs' rows go, unless they are the last runs. */
    private @Nullable Run target;

    private @Nullable SortedMerge merge;

    /** Whether it has given its memory up since it last merged rows. */
    private boolean interrupted;

    /** Borrows {@code runs}, to which nobody else adds once the first step is taken. */
    RunMerge(OperatorContext context, SortOrder order, Runs runs) {
        this.context = context;
        this.pool = Pool.of(context.memory());
        this.order = order;
        this.runs = runs;
    }

    boolean isFinished() {
        return inputs.isEmpty() && runs.count() == 0;
    }

    /** Takes a step, unless it must wait for memory, and hands over up to {@code maxRows} if they are ready. */
    @Nullable
    Block step(long maxRows) {
        if (inputs.isEmpty()) {
            chooseInputs();
        }
        merge = merge != null ? merge : new SortedMerge(order, inputs.size());
        if (!feed(merge)) {
            return null;
        }
        if (merge.isFinished()) {
            endPass();
            return null;
        }
        interrupted = false;
        TaskContext task = context.task();
        if (target == null) {
            return merge.next(pool, (int) Math.min(maxRows, task.batchRows()), task.batchBytes());
        }
        try (Block merged = merge.next(pool, task.batchRows(), Run.blockBytes(task))) {
            target.append(merged, pool);
        }
        return null;
    }

    long bytes() {
        return merge == null ? 0 : merge.bytesHeld();
    }

    /** Frees its blocks. The last pass will choose its fan-in afresh; any other goes on as it began, so that it ends. */
    void dropBlocks() {
        if (merge == null) {
            return;
        }
        for (int stream = 0; stream < inputs.size(); stream++) {
            inputs.get(stream).unread(merge.rowsHeld(stream));
        }
        merge.close();
        merge = null;
        interrupted = true;
        if (target == null) {
            inputs.forEach(runs::add);
            inputs = List.of();
        }
    }

    @Override
    public void close() {
        if (merge != null) {
            merge.close();
        }
        if (target != null) {
            target.close();
        }
        inputs.forEach(Run::close);
    }

    private void chooseInputs() {
        int count = runs.count();
        int fanIn = fanIn(count);
        if (count > fanIn) {
            target = new Run(context, order);
            context.count("intermediateMerges", 1);
        }
        inputs = runs.takeSmallest(count > fanIn ? Math.min(fanIn, count - fanIn + 1) : count);
    }

    private int fanIn(int count) {
        long budget = Math.min(MAX_BYTES, context.task().memoryLimit() / LIMIT_DIVISOR / context.driverCount());
        int widest = (int) Math.max(2, Math.min(MAX_FAN_IN, budget / runs.bytesToMergeOne()));
        int narrowest = Math.max(2, widest / MAX_NARROWING);
        int fanIn = Math.min(widest, count);
        while (fanIn > narrowest && !context.tryReserve(fanIn * runs.bytesToMergeOne())) {
            fanIn = Math.max(narrowest, fanIn / 2);
        }
        return fanIn;
    }

    /**
     * Reads blocks that the merge lacks, and returns whether it has them all. After an interruption it reads all in one
     * step, or the next interruption could always come before the next row.
     */
    private boolean feed(SortedMerge hungry) {
        long blockBytes = runs.bytesToMergeOne();
        int lacking = hungry.neededStreams();
        int reads = interrupted ? lacking : (int) Math.min(lacking, Math.max(1, READ_BYTES_PER_STEP / blockBytes));
        if (reads > 0 && !context.reserve(reads * blockBytes)) {
            return false;
        }
        for (int i = 0; i < reads; i++) {
            Run run = inputs.get(hungry.neededStream());
            if (run.hasNext()) {
                hungry.add(run.next(pool));
            } else {
                hungry.endStream();
            }
        }
        context.reportProgress();
        return !hungry.needsInput();
    }

    private void endPass() {
        inputs.forEach(Run::close);
        inputs = List.of();
        merge = null;
        if (target != null) {
            runs.add(target);
            target = null;
        }
    }
}

package dev.sluice.spark.internal.run;

import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext$;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryManager;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.memory.SparkOutOfMemoryError;
import org.apache.spark.util.Utils;

/**
 * The part of a Spark task's execution memory that one Sluice task may use: its limit, within which it spills by itself.
 *
 * <p>It is taken whole and in advance, because Spark may wait or spill inside a request, and a Sluice allocation never does.
 * It is half of what is left of the Spark task's share, so that the shuffle, Spark's own operators and any other Sluice task
 * there find room too. On the Spark task's thread.
 */
final class MemoryGrant extends MemoryConsumer implements AutoCloseable {
    /** Asked for even if less is left, which has Spark's operators spill. */
    private static final long USUAL_LEAST_BYTES = 32 << 20;

    private static final long LEAST_BYTES = 4 << 20;

    private MemoryGrant(TaskContext context) {
        super(context.taskMemoryManager(), context.taskMemoryManager().getTungstenMemoryMode());
    }

    static MemoryGrant take(TaskContext context) {
        MemoryGrant grant = new MemoryGrant(context);
        long left =
                share(context, grant.getMode()) - context.taskMemoryManager().getMemoryConsumptionForThisTask();
        long granted = grant.acquireMemory(Math.max(left / 2, USUAL_LEAST_BYTES));
        if (granted < LEAST_BYTES) {
            grant.close();
            throw new SparkOutOfMemoryError(
                    "UNABLE_TO_ACQUIRE_MEMORY",
                    Map.of("requestedBytes", Long.toString(LEAST_BYTES), "receivedBytes", Long.toString(granted)));
        }
        return grant;
    }

    /** What a task has when its executor runs as many as it can. */
    private static long share(TaskContext context, MemoryMode mode) {
        MemoryManager memory = SparkEnv.get().memoryManager();
        long total = mode == MemoryMode.OFF_HEAP
                ? memory.maxOffHeapStorageMemory() + memory.offHeapExecutionMemoryUsed()
                : memory.maxOnHeapStorageMemory() + memory.onHeapExecutionMemoryUsed();
        SparkConf conf = SparkEnv.get().conf();
        int cores = Utils.isLocalMaster(conf)
                ? SparkContext$.MODULE$.numDriverCores(conf.get("spark.master"))
                : conf.getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors());
        return total / Math.max(1, (int) (cores / context.cpuAmount().doubleValue()));
    }

    @Override
    public long spill(long size, MemoryConsumer trigger) {
        return 0;
    }

    @Override
    public void close() {
        freeMemory(getUsed());
    }
}

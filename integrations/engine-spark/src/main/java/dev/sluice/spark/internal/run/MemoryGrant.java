package dev.sluice.spark.internal.run;

import dev.sluice.task.TaskOptions;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext$;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryManager;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.memory.SparkOutOfMemoryError;
import org.apache.spark.memory.TaskMemoryManager;
import org.apache.spark.util.Utils;

/**
 * The part of a Spark task's execution memory that a Sluice query may use: its limit, within which it spills by itself.
 *
 * <p>It is taken whole and in advance, because Spark may wait or spill inside a request, and a Sluice allocation never does.
 * It is half of what is left of the Spark task's share, so that the shuffle and Spark's own operators find room too. One
 * Spark task may have any number of Sluice tasks open, so past two they join the query of an earlier one, and spill for each
 * other. Each closes the grant once. On the Spark task's thread.
 */
final class MemoryGrant extends MemoryConsumer implements AutoCloseable {
    /** Two, taken by turns, so that a task need not share with the one that it reads: it cannot spill while it reads. */
    private static final int MOST_IN_A_SPARK_TASK = 2;

    /** The first grant asks for this even if less is left, which has Spark's operators spill. */
    private static final long USUAL_LEAST_BYTES = 32 << 20;

    private static final long LEAST_SECOND_BYTES = 16 << 20;
    private static final long LEAST_BYTES = 4 << 20;

    private static final Comparator<MemoryGrant> ROOMIEST =
            Comparator.<MemoryGrant>comparingInt(grant -> grant.tasks).thenComparingLong(grant -> -grant.getUsed());

    private static final Set<MemoryGrant> OPEN = ConcurrentHashMap.newKeySet();

    private final String queryId = UUID.randomUUID().toString();
    private int tasks;

    private MemoryGrant(TaskMemoryManager spark) {
        super(spark, spark.getTungstenMemoryMode());
    }

    static MemoryGrant take(TaskContext context) {
        TaskMemoryManager spark = context.taskMemoryManager();
        List<MemoryGrant> held =
                OPEN.stream().filter(grant -> grant.taskMemoryManager == spark).toList();
        long half = (share(context, spark.getTungstenMemoryMode()) - spark.getMemoryConsumptionForThisTask()) / 2;
        MemoryGrant fresh = new MemoryGrant(spark);
        if (held.isEmpty()) {
            long granted = fresh.acquireMemory(Math.max(half, USUAL_LEAST_BYTES));
            if (granted < LEAST_BYTES) {
                fresh.freeMemory(granted);
                throw new SparkOutOfMemoryError(
                        "UNABLE_TO_ACQUIRE_MEMORY",
                        Map.of("requestedBytes", Long.toString(LEAST_BYTES), "receivedBytes", Long.toString(granted)));
            }
            return fresh.join();
        }
        if (held.size() < MOST_IN_A_SPARK_TASK && half >= LEAST_SECOND_BYTES) {
            if (fresh.acquireMemory(half) >= LEAST_SECOND_BYTES) {
                return fresh.join();
            }
            fresh.freeMemory(fresh.getUsed());
        }
        return Collections.min(held, ROOMIEST).join();
    }

    /** The options of a task that lives within this grant. */
    TaskOptions.Builder options() {
        return TaskOptions.builder().queryId(queryId).memoryLimit(getUsed());
    }

    private MemoryGrant join() {
        tasks++;
        OPEN.add(this);
        return this;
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
        if (--tasks == 0) {
            OPEN.remove(this);
            freeMemory(getUsed());
        }
    }
}

package dev.sluice.spark;

import static dev.sluice.spark.LocalSpark.session;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.sluice.batch.Batch;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.spark.internal.rows.HeapBatch;
import dev.sluice.spark.internal.run.TaskBatches;
import dev.sluice.spark.internal.run.TaskMetrics;
import dev.sluice.type.RowType;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.util.TaskCompletionListener;
import org.junit.jupiter.api.Test;

/** Runs tasks over tables of its own inside Spark's tasks, which are in this JVM and so can reach the static fields. */
class TaskBatchesTest {
    private static final CountDownLatch WAITING = new CountDownLatch(1);
    private static final CompletableFuture<Long> HELD_AFTER_KILL = new CompletableFuture<>();

    private final JavaSparkContext spark =
            JavaSparkContext.fromSparkContext(session().sparkContext());
    private final TaskMetrics metrics = new TaskMetrics(spark.sc());

    @Test
    void eachTaskTakesHalfOfWhatIsLeftOfItsShareUntilItsLastBatch() {
        TaskMetrics metrics = this.metrics;

        List<Long> held = spark.parallelize(List.of(0), 1)
                .flatMap(row -> {
                    List<Long> seen = new ArrayList<>();
                    TaskBatches first = over(() -> null, metrics);
                    seen.add(held());
                    TaskBatches second = over(() -> null, metrics);
                    seen.add(held());
                    assertThat(first.hasNext() || second.hasNext()).isFalse();
                    seen.add(held());
                    return seen.iterator();
                })
                .collect();

        assertThat(held).containsExactly(64L << 20, 96L << 20, 0L);
    }

    @Test
    void anyNumberOfOpenTasksShareTwoGrants() {
        TaskMetrics metrics = this.metrics;

        List<Long> held = spark.parallelize(List.of(0), 1)
                .flatMap(row -> {
                    List<TaskBatches> open = Stream.generate(() -> over(() -> null, metrics))
                            .limit(20)
                            .toList();
                    List<Long> seen = new ArrayList<>();
                    for (TaskBatches task : open) {
                        assertThat(task.hasNext()).isFalse();
                        seen.add(held());
                    }
                    return seen.iterator();
                })
                .collect();

        assertThat(held.subList(0, 18)).containsOnly(96L << 20);
        assertThat(held).endsWith(32L << 20, 0L);
    }

    @Test
    void aSparkTaskDoesNotKeepTheTasksThatHaveEnded() {
        TaskMetrics metrics = this.metrics;

        boolean collected = spark.parallelize(List.of(0), 1)
                .map(row -> {
                    WeakReference<TaskBatches> ended = drained(over(() -> null, metrics));
                    System.gc();
                    return ended.get() == null;
                })
                .first();

        assertThat(collected).isTrue();
    }

    @Test
    void aKillEndsATaskThatCallsNothingOfSparks() throws Exception {
        TaskMetrics metrics = this.metrics;
        Future<Void> job = spark.parallelize(List.of(0), 1).foreachAsync(row -> {
            TaskContext.get()
                    .addTaskCompletionListener((TaskCompletionListener) context -> HELD_AFTER_KILL.complete(held()));
            over(new Silent(), metrics).hasNext();
        });
        WAITING.await();

        spark.cancelAllJobs();

        assertThat(HELD_AFTER_KILL.get()).isZero();
        assertThatThrownBy(job::get).cause().hasMessageContaining("cancelled");
    }

    private static WeakReference<TaskBatches> drained(TaskBatches task) {
        assertThat(task.hasNext()).isFalse();
        return new WeakReference<>(task);
    }

    private static long held() {
        return TaskContext.get().taskMemoryManager().getMemoryConsumptionForThisTask();
    }

    private static TaskBatches over(BatchSource source, TaskMetrics metrics) {
        Table table = new Table() {
            @Override
            public RowType rowType() {
                return RowType.EMPTY;
            }

            @Override
            public TableSnapshot snapshot() {
                return (split, scan) -> source;
            }
        };
        return new TaskBatches(PlanBuilder.scan(table).build(), new HeapBatch(asScala(List.<Attribute>of())), metrics);
    }

    private static final class Silent implements BatchSource {
        @Override
        public CompletableFuture<?> isBlocked() {
            WAITING.countDown();
            return new CompletableFuture<>();
        }

        @Override
        public Batch next() {
            throw new AssertionError("read while blocked");
        }
    }
}

package dev.sluice.exchange;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.error.ErrorCode.EXCHANGE_FAILED;
import static dev.sluice.internal.exchange.Numbers.endless;
import static dev.sluice.internal.exchange.Numbers.numbers;
import static dev.sluice.internal.exchange.Numbers.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The page protocol, as a server for another transport sees it. */
class OutputBuffersTest {
    private static final long ALL = Long.MAX_VALUE;

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void aRepeatedFetchGivesTheSamePages() {
        produce(numbers(30).partitionedOutput(1));

        assertThat(read(0, 0)).isEqualTo(rows(0, 30));
        assertThat(read(0, 0)).isEqualTo(rows(0, 30));
        assertThat(read(0, 1)).isEqualTo(rows(10, 30));
    }

    @Test
    void acknowledgementsOutOfOrderLoseNothing() {
        produce(numbers(50).partitionedOutput(1));
        read(0, 0);

        assertThat(read(0, 3)).isEqualTo(rows(30, 50));
        assertRefused(cluster.fetch("p", 0, 1, ALL), "pages 3 to 5, not at 1");
        assertRefused(cluster.fetch("p", 0, 2, ALL), "pages 3 to 5, not at 2");
        assertThat(read(0, 3)).isEqualTo(rows(30, 50));
    }

    @Test
    void aPageThatWasNeverSentCannotBeAcknowledged() {
        produce(numbers(20).partitionedOutput(1));
        assertThat(cluster.fetch("p", 0, 0, 0).getNow(null).batches()).isEmpty();

        assertRefused(cluster.fetch("p", 0, 1, ALL), "not at 1");
        assertThat(read(0, 0)).isEqualTo(rows(0, 20));
    }

    @Test
    void aFetchGetsOnlyWhatFitsAndTheSizeOfTheNextPage() {
        produce(numbers(20).partitionedOutput(1));
        long size = cluster.fetch("p", 0, 0, 0).getNow(null).nextPageBytes();

        assertThat(cluster.fetch("p", 0, 0, size - 1).getNow(null))
                .usingRecursiveComparison()
                .isEqualTo(Pages.of(List.of(), size, false));
        try (Pages first = cluster.fetch("p", 0, 0, size).getNow(null);
                Pages second = cluster.fetch("p", 0, 1, size).getNow(null)) {
            assertThat(first.batches()).hasSize(1);
            assertThat(first.isLast()).isFalse();
            assertThat(second.batches()).hasSize(1);
            assertThat(second.isLast()).isTrue();
        }
    }

    @Test
    void smallPartitionsAreJoinedIntoPages() {
        cluster.batchRows = 100;
        produce(numbers(10_000).partitionedOutput(20, "n"));

        try (Pages pages = cluster.fetch("p", 7, 0, ALL).getNow(null)) {
            assertThat(pages.batches()).hasSizeBetween(4, 7).allMatch(page -> page.rowCount() <= 100);
        }
    }

    @Test
    void aLateBroadcastReaderGetsEverything() {
        Task task = produce(numbers(30).broadcastOutput(2));
        assertThat(read(0, 0)).isEqualTo(rows(0, 30));
        assertThat(read(0, 3)).isEmpty();
        cluster.buffers.release("p", 0);
        cluster.buffers.release("p", 0);
        cluster.runUntilIdle();
        assertThat(task.state()).isEqualTo(TaskState.RUNNING);

        assertThat(read(1, 0)).isEqualTo(rows(0, 30));
        cluster.buffers.release("p", 1);
        cluster.runUntilIdle();
        assertThat(task.state()).isEqualTo(TaskState.FINISHED);
    }

    @Test
    void aFullBufferBlocksItsProducerUntilPagesAreAcknowledged() {
        cluster.budget = 1;
        produce(endless().partitionedOutput(1));

        assertThat(read(0, 0)).isEqualTo(rows(0, 10));
        cluster.runUntilIdle();
        assertThat(read(0, 0)).isEqualTo(rows(0, 10));

        CompletableFuture<Pages> next = cluster.fetch("p", 0, 1, ALL);
        cluster.runUntilIdle();
        assertThat(rowsOf(next)).isEqualTo(rows(10, 20));
    }

    @Test
    void aBroadcastWaitsForAllReadersToGoOnAndToFinish() {
        cluster.budget = 1;
        Task producer = produce(numbers(20).broadcastOutput(2));
        read(0, 0);
        read(1, 0);

        CompletableFuture<Pages> ahead = cluster.fetch("p", 0, 1, ALL);
        cluster.runUntilIdle();
        assertThat(ahead).isNotDone();

        CompletableFuture<Pages> behind = cluster.fetch("p", 1, 1, ALL);
        cluster.runUntilIdle();
        assertThat(rowsOf(ahead)).isEqualTo(rowsOf(behind)).isEqualTo(rows(10, 20));

        cluster.buffers.release("p", 0);
        cluster.runUntilIdle();
        assertThat(producer.state()).isEqualTo(TaskState.RUNNING);

        cluster.buffers.release("p", 1);
        assertThat(producer.completion()).isCompletedWithValue(TaskState.FINISHED);
    }

    @Test
    void aFetchMayComeBeforeItsProducerAndMayBeCancelledOrReplaced() {
        CompletableFuture<Pages> replaced = cluster.fetch("p", 0, 0, ALL);
        CompletableFuture<Pages> early = cluster.fetch("p", 0, 0, ALL);
        cluster.fetch("p", 1, 0, ALL).cancel(false);
        CompletableFuture<Pages> stray = cluster.fetch("p", 2, 0, ALL);
        produce(numbers(10).broadcastOutput(2));

        assertThat(rowsOf(replaced)).isEmpty();
        assertThat(rowsOf(early)).isEqualTo(rows(0, 10));
        assertThat(read(1, 0)).isEqualTo(rows(0, 10));
        assertRefused(stray, "no destination 2");
    }

    @Test
    void aCancelledUrgentFetchNoLongerLiftsTheBudget() {
        cluster.budget = 1000;
        cluster.buffers.fetch(PageRequest.of("p", 1, 0, 0).urgent(true)).cancel(false);
        Task task =
                produce(numbers(10_000).project(col("n").times(0).as("zero")).partitionedOutput(10_000, "zero"));

        assertThat(task.stats().blockedDrivers()).isOne();
        assertThat(cluster.fetch("p", 1, 0, 0)).as("the end of the input").isNotDone();
    }

    @Test
    void aReleaseCancelsTheWaitingFetch() {
        CompletableFuture<Pages> waiting = cluster.fetch("p", 0, 0, ALL);
        cluster.buffers.release("p", 0);

        assertRefused(waiting, "was released");
        assertThat(produce(endless().partitionedOutput(1)).state()).isEqualTo(TaskState.FINISHED);
    }

    @Test
    void fetchedPagesOutliveAnAbortedProducer() {
        Task task = produce(numbers(20).partitionedOutput(1));
        CompletableFuture<Pages> fetched = cluster.fetch("p", 0, 0, ALL);

        task.abort(new IllegalStateException("worker lost"));
        task.close();

        assertThat(rowsOf(fetched)).isEqualTo(rows(0, 20));
        assertRefused(cluster.fetch("p", 0, 2, ALL), "worker lost");
    }

    @Test
    void aRemovedNameFailsItsTaskAndReadersAndCanBeUsedAgain() {
        Task task = produce(numbers(0).broadcastOutput(1));
        CompletableFuture<Pages> unknown = cluster.fetch("nobody", 0, 0, ALL);
        assertThatThrownBy(() -> produce(numbers(1).broadcastOutput(1))).hasMessageContaining("already a task");

        cluster.buffers.remove("p");
        cluster.runUntilIdle();
        assertThat(task.error().orElseThrow().code()).isEqualTo(EXCHANGE_FAILED);
        produce(numbers(5).broadcastOutput(1));
        assertThat(read(0, 0)).isEqualTo(rows(0, 5));

        cluster.buffers.close();
        assertRefused(unknown, "was removed");
        assertThatThrownBy(() -> read(0, 0)).hasMessageContaining("USE_AFTER_CLOSE");
    }

    @Test
    void aPlanThatCannotSendIsRefused() {
        assertThatThrownBy(() -> numbers(1).partitionedOutput(2)).hasMessageContaining("needs a key");
        assertThatThrownBy(() -> numbers(1).partitionedOutput(2, "m")).hasMessageContaining("UNKNOWN_COLUMN");
        assertThatThrownBy(() -> numbers(1).broadcastOutput(0)).hasMessageContaining("from 1 to 10000");
        assertThatThrownBy(cluster.newTask(numbers(1).broadcastOutput(1))::toRows)
                .hasMessageContaining("OutputBuffers.newTask");
        assertThat(produce(numbers(1).broadcastOutput(1).broadcastOutput(1))
                        .error()
                        .orElseThrow())
                .hasMessageContaining("this plan has two");
    }

    private Task produce(PlanBuilder plan) {
        Task task = cluster.produce("p", plan, 1);
        cluster.runUntilIdle();
        return task;
    }

    private List<List<Object>> read(int destination, long firstPage) {
        return rowsOf(cluster.fetch("p", destination, firstPage, ALL));
    }

    private static List<List<Object>> rowsOf(CompletableFuture<Pages> answer) {
        try (Pages pages = answer.getNow(null)) {
            return pages.batches().stream()
                    .flatMap(page -> page.toRows().stream())
                    .toList();
        }
    }

    private static void assertRefused(CompletableFuture<Pages> answer, String message) {
        assertThatThrownBy(() -> answer.getNow(null))
                .cause()
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining(message);
    }
}

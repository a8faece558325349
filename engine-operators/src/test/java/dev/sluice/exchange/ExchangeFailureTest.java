package dev.sluice.exchange;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.error.ErrorCode.EXCHANGE_FAILED;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.internal.exchange.Numbers.numbers;
import static dev.sluice.internal.exchange.Numbers.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.batch.Batch;
import dev.sluice.connector.Split;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.exchange.Numbers;
import dev.sluice.memory.MemoryPool;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Producers that end badly, and transports other than the in-process one. */
class ExchangeFailureTest {
    private static final PlanBuilder IN = PlanBuilder.exchange(Numbers.TYPE, "in");
    private static final PlanBuilder MERGED = PlanBuilder.mergeExchange(Numbers.TYPE, "in", asc("n"));

    @RegisterExtension
    final Cluster cluster = new Cluster();

    private final List<String> released = new ArrayList<>();

    @Test
    void aFailedProducerFailsItsConsumersWithTheCause() {
        Task producer = cluster.produce("p", numbers(25, Numbers.Then.FAIL).broadcastOutput(2), 1);
        Task early = cluster.newConsumer(IN, cluster.split("p", 0));
        assertFails(early, EXCHANGE_FAILED, "out of numbers");

        assertThat(early.error().orElseThrow())
                .cause()
                .isSameAs(producer.error().orElseThrow());
        assertFails(cluster.newConsumer(MERGED, cluster.split("p", 1)), EXCHANGE_FAILED, "out of numbers");
    }

    @Test
    void aProducerThatIsCancelledAfterItsLastRowOrBeforeItsStartIsNoEndOfData() {
        Task done = cluster.produce("done", numbers(5).broadcastOutput(1), 1);
        cluster.runUntilIdle();
        done.cancel();
        cluster.newProducer("unstarted", numbers(5).broadcastOutput(1)).close();

        assertFails(cluster.newConsumer(IN, cluster.split("done", 0)), EXCHANGE_FAILED, "cancelled");
        assertFails(cluster.newConsumer(IN, cluster.split("unstarted", 0)), EXCHANGE_FAILED, "cancelled");
    }

    @Test
    void aProducerWithoutAnOutputIsNoEndOfData() {
        cluster.read(cluster.newProducer("p", numbers(0)));

        assertFails(cluster.newConsumer(IN, cluster.split("p", 0)), EXCHANGE_FAILED, "without sending");
    }

    @Test
    void aMergeFailsWithOneSourceWhileItWaitsForAnother() {
        cluster.produce("failing", numbers(0, Numbers.Then.FAIL).broadcastOutput(1), 1);
        Task task = cluster.newConsumer(MERGED, cluster.split("silent", 0), cluster.split("failing", 0));

        assertFails(task, EXCHANGE_FAILED, "out of numbers");
    }

    @Test
    void aPageOfAnotherTypeIsRefused() {
        Task producer = cluster.produce("p", numbers(50).broadcastOutput(1), 1);
        PlanBuilder words = PlanBuilder.exchange(RowType.of("n", Type.VARCHAR), "in");

        assertFails(cluster.newConsumer(words, cluster.split("p", 0)), TYPE_MISMATCH, "destination 0 of \"p\"");
        cluster.runUntilIdle();
        assertThat(producer.state()).isEqualTo(TaskState.FINISHED);
    }

    @Test
    void aForeignOrRepeatedSplitIsRefused() {
        Task task = cluster.newTask(IN);
        task.addSplit("in", Split.WHOLE_TABLE);

        assertFails(task, INVALID_ARGUMENT, "reads a RemoteSplit");
        assertFails(cluster.newConsumer(IN, cluster.split("p", 0), cluster.split("p", 0)), INVALID_ARGUMENT, "twice");
    }

    @Test
    void aBrokenTransportFailsTheTaskAndEverySourceIsReleased() {
        List<Fetcher> faults = List.of(
                (request, memory) -> {
                    throw new IllegalStateException("no route");
                },
                (request, memory) -> CompletableFuture.failedFuture(new IllegalStateException("no route")),
                (request, memory) -> CompletableFuture.completedFuture(null),
                (request, memory) -> null);
        for (Fetcher fault : faults) {
            released.clear();
            assertFails(cluster.newConsumer(IN, via(fault, "a"), via(fault, "b")), EXCHANGE_FAILED, "the fetch from");
            assertThat(released).containsExactlyInAnyOrder("a", "b");
        }
    }

    @Test
    void aCancelDoesNotWaitForASilentTransportAndItsLatePagesAreClosed() {
        CompletableFuture<Pages> answer = new CompletableFuture<>();
        Task task = cluster.newConsumer(IN, via((request, memory) -> answer, "p"));
        task.start(2);
        cluster.runUntilIdle();

        task.cancel();
        assertThat(task.completion()).isCompletedWithValue(TaskState.CANCELED);
        assertThat(released).containsExactly("p");

        Batch late = Batch.ofRows(cluster.engine.memory(), Numbers.TYPE, rows(0, 5));
        answer.complete(Pages.of(List.of(late), 0, true));
        assertThat(cluster.usedBytes()).isZero();
        assertThat(released).containsExactly("p");
    }

    @Test
    void tenSourcesStayWithinTheBudgetAndSilentOnesHoldNoneOfIt() {
        cluster.batchRows = 1_000;
        List<RemoteSplit> splits = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            cluster.produce("p" + i, numbers(20_000).partitionedOutput(1), 1);
            splits.add(cluster.split("silent" + i, 0));
            splits.add(via(this::fetchCopies, "p" + i));
        }
        cluster.runUntilIdle();
        cluster.budget = 40_000;
        Task task = cluster.newConsumer(IN.filter(col("n").lt(0)), splits.toArray(RemoteSplit[]::new));
        task.start(1);
        cluster.runUntilIdle();

        assertThat(released).hasSize(10);
        assertThat(task.stats().peakBytes()).isBetween(24_000L, 40_000L + 8_192);
    }

    @Test
    void anyFailedAllocationEndsEveryTaskAndLeaksNothing() {
        sweep(trap -> cluster.beforeAllocation = trap, tasks -> {
            throw new SluiceException(MEMORY_LIMIT, "injected");
        });
    }

    @Test
    void aCancelAtAnyCallEndsEveryTaskAndLeaksNothing() {
        sweep(trap -> cluster.beforeCall = trap, tasks -> tasks.get(0).cancel());
        sweep(trap -> cluster.beforeCall = trap, tasks -> tasks.get(2).cancel());
    }

    /** Springs a fault at the first event, then the second and so on. The answer is whole, or there is an error. */
    private void sweep(Consumer<Runnable> install, Consumer<List<Task>> fault) {
        cluster.batchRows = 4;
        for (int nth = 1; ; nth++) {
            List<Task> tasks = List.of(
                    cluster.newProducer("a", numbers(12).partitionedOutput(2, "n")),
                    Cluster.fed(
                            cluster.newProducer(
                                    "b",
                                    IN.partialOrderBy(asc("n"))
                                            .localMerge(asc("n"))
                                            .broadcastOutput(1)),
                            cluster.split("a", 0),
                            cluster.split("a", 1)),
                    cluster.newConsumer(MERGED, cluster.split("b", 0)));
            AtomicInteger untilFault = new AtomicInteger(nth);
            install.accept(() -> {
                if (untilFault.decrementAndGet() == 0) {
                    fault.accept(tasks);
                }
            });
            tasks.get(0).start(2);
            tasks.get(1).start(2);
            try {
                assertThat(cluster.read(tasks.get(2))).isEqualTo(rows(0, 12));
            } catch (SluiceException e) {
                assertThat(e).hasMessageFindingMatch("injected|cancelled");
            }
            cluster.runUntilIdle();
            assertThat(tasks).noneMatch(task -> task.state() == TaskState.RUNNING);
            cluster.closeTasks();
            List.of("a", "b").forEach(cluster.buffers::remove);
            if (untilFault.get() > 0) {
                assertThat(nth).isGreaterThan(10);
                return;
            }
        }
    }

    /** What a network transport does with each page. */
    private CompletableFuture<Pages> fetchCopies(PageRequest request, MemoryPool memory) {
        return cluster.buffers.fetch(request).thenApply(pages -> {
            try (pages) {
                List<Batch> copies = new ArrayList<>();
                for (Batch page : pages.batches()) {
                    try (VectorSchemaRoot root = page.toArrow()) {
                        copies.add(Batch.fromArrow(memory, root));
                    }
                }
                return Pages.of(copies, pages.nextPageBytes(), pages.isLast());
            }
        });
    }

    private void assertFails(Task task, ErrorCode code, String message) {
        assertThatThrownBy(() -> cluster.read(task))
                .isInstanceOfSatisfying(
                        SluiceException.class, e -> assertThat(e.code()).isEqualTo(code))
                .hasMessageContaining(message);
    }

    private interface Fetcher {
        CompletableFuture<Pages> fetch(PageRequest request, MemoryPool memory);
    }

    private RemoteSplit via(Fetcher fetcher, String producer) {
        ExchangeTransport transport = new ExchangeTransport() {
            @Override
            public CompletableFuture<Pages> fetch(PageRequest request, MemoryPool memory) {
                return fetcher.fetch(request, memory);
            }

            @Override
            public void release(String name, int destination) {
                released.add(name);
                cluster.buffers.release(name, destination);
            }
        };
        return RemoteSplit.of(transport, producer, 0);
    }
}

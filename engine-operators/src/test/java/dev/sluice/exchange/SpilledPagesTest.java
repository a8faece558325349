package dev.sluice.exchange;

import static dev.sluice.internal.exchange.Numbers.numbers;
import static dev.sluice.internal.exchange.Numbers.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.scheduler.CallerScheduler;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.plan.PlanFragment;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Fetches from a producer that spills every page as soon as it has made it. */
class SpilledPagesTest {
    private final Engine engine = Engine.create();
    private final OutputBuffers buffers = OutputBuffers.create();
    private final CallerScheduler scheduler = new CallerScheduler();
    private final List<Task> producers = new ArrayList<>();

    @AfterEach
    void nothingIsLeft() {
        producers.forEach(Task::cancel);
        runUntilIdle();
        producers.forEach(Task::close);
        assertThat(engine.memory().usedBytes()).isZero();
        assertThat(engine.gauges().spillFileBytes()).isZero();
        buffers.close();
        engine.close();
    }

    @Test
    void aReaderWithoutRoomForASpilledPageFailsAloneAndMayAskAgain() {
        produce(numbers(30).broadcastOutput(2), 10, 1 << 20);

        try (Pool full = Pool.root("reader", 1, Runnable::run)) {
            assertThatThrownBy(() ->
                            buffers.fetch(request(0, 0, Long.MAX_VALUE), full).join())
                    .cause()
                    .isInstanceOfSatisfying(
                            SluiceException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.MEMORY_LIMIT));
        }

        assertThat(readAll(1)).isEqualTo(rows(0, 30));
        assertThat(readAll(0)).isEqualTo(rows(0, 30));
    }

    @Test
    void theDiskHoldsWhatIsUnreadAndNotAllThatWasEverSpilled() {
        Task producer = produce(numbers(1_000_000).partitionedOutput(1), 4_000, 256 << 10);

        long mostOnDisk = 0;
        long rowCount = 0;
        for (long page = 0; rowCount < 1_000_000; ) {
            try (Pages pages = buffers.fetch(request(0, page, 48 << 10)).join()) {
                assertThat(pages.batches()).hasSize(1);
                rowCount += pages.batches().get(0).rowCount();
                page++;
            }
            runUntilIdle();
            mostOnDisk = Math.max(mostOnDisk, engine.gauges().spillFileBytes());
        }

        assertThat(producer.stats().spilledBytes()).isGreaterThan(7 << 20);
        assertThat(mostOnDisk).isLessThan(3 << 20);
    }

    @Test
    void oneFetchReadsBackOnlySomeOfManySmallPages() {
        produce(numbers(1_000).partitionedOutput(1), 1, 4 << 20);

        try (Pages first = buffers.fetch(request(0, 0, Long.MAX_VALUE)).join()) {
            assertThat(first.batches()).hasSizeBetween(1, 200);
            assertThat(first.isLast()).isFalse();
        }
        assertThat(readAll(0)).isEqualTo(rows(0, 1_000));
    }

    private Task produce(PlanBuilder plan, int batchRows, long budget) {
        ProtocolChecker spilling = new ProtocolChecker(1, false, chance -> true) {
            @Override
            public CallerScheduler scheduler() {
                return scheduler;
            }
        };
        TaskOptions options = TaskOptions.builder()
                .attribute(TaskHooks.class, spilling)
                .attribute(ExchangeBudget.class, new ExchangeBudget(budget))
                .batchRows(batchRows)
                .build();
        Task producer = buffers.newTask(engine, "producer", PlanFragment.of(plan.build()), options);
        producers.add(producer);
        producer.start(1);
        runUntilIdle();
        return producer;
    }

    private List<List<Object>> readAll(int destination) {
        List<List<Object>> rows = new ArrayList<>();
        long page = 0;
        for (boolean last = false; !last; ) {
            try (Pages pages =
                    buffers.fetch(request(destination, page, Long.MAX_VALUE)).join()) {
                pages.batches().forEach(batch -> rows.addAll(batch.toRows()));
                page += pages.batches().size();
                last = pages.isLast();
            }
        }
        return rows;
    }

    private void runUntilIdle() {
        boolean ran;
        do {
            ran = scheduler.step();
        } while (ran);
    }

    private static PageRequest request(int destination, long firstPage, long maxBytes) {
        return PageRequest.of("producer", destination, firstPage, maxBytes);
    }
}

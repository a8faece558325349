package dev.sluice.task;

import static dev.sluice.fixture.Nodes.after;
import static dev.sluice.fixture.Nodes.endless;
import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.fixture.Nodes.source;
import static dev.sluice.fixture.Nodes.step;
import static dev.sluice.fixture.Nodes.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.batch.Batch;
import dev.sluice.fixture.Nodes;
import dev.sluice.fixture.Numbers;
import dev.sluice.fixture.Relay;
import dev.sluice.fixture.TestEngine;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.Signal;
import dev.sluice.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DriverTest {
    @RegisterExtension
    final TestEngine engine = new TestEngine();

    @Test
    void aSerialTaskProducesOnlyWhatIsRead() {
        AtomicInteger produced = new AtomicInteger();
        Task task = engine.threaded(endless(), (operator, method) -> {
            if (operator.equals("Reader") && method.equals("getOutput")) {
                produced.incrementAndGet();
            }
        });

        task.next().close();
        task.next().close();

        assertThat(produced).hasValue(2);
    }

    @Test
    void aSlowReaderParksTheDriversAndLosesNoRow() {
        Task task = engine.stepped(numbers(1000), TaskOptions.builder().resultBufferBytes(4096));
        Results results = task.start(1);

        engine.runUntilIdle();

        assertThat(task.stats().blockedDrivers()).isOne();
        assertThat(task.stats().nodes().get(1).outputRows()).isBetween(2L, 20L);
        assertThat(values(results.toRows()))
                .isEqualTo(LongStream.range(0, 1000).boxed().toList());
    }

    @Test
    void manyDriversThroughATinyBufferGiveEveryRow() {
        TaskOptions tiny = TaskOptions.builder().resultBufferBytes(1).build();

        assertThat(engine.engine().newTask(numbers(2000), tiny).start(7).toRows())
                .hasSize(14_000);
    }

    @Test
    void aFutureThatCompletesBeforeTheDriverListensStillWakesIt() {
        // The driver looks once before it blocks; this future completes just after that look.
        CompletableFuture<Void> racing = new CompletableFuture<>() {
            @Override
            public boolean isDone() {
                boolean done = super.isDone();
                complete(null);
                return done;
            }
        };
        Task task = engine.stepped(source(context -> new Numbers(context, 1) {
            private boolean asked;

            @Override
            public Blocked isBlocked() {
                Blocked blocked = asked ? null : Blocked.of(BlockingReason.OTHER, racing);
                asked = true;
                return blocked;
            }
        }));
        task.start(1);

        engine.runUntilIdle();

        assertThat(task.stats().blockedDrivers()).isZero();
        assertThat(task.stats().nodes().get(1).outputRows()).isOne();
    }

    @Test
    void aBlockedDriverIsLeftAloneAndAWakeUpOnlyEnqueuesIt() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        AtomicInteger calls = new AtomicInteger();
        Task task = engine.threaded(after(gate, BlockingReason.SOURCE), (operator, method) -> calls.incrementAndGet());
        CompletableFuture<?> ready = ((Poll.Blocked) task.poll()).future();
        int callsWhenBlocked = calls.get();

        for (int i = 0; i < 1000; i++) {
            assertThat(((Poll.Blocked) task.poll()).future() == ready).isTrue();
        }
        gate.complete(null);

        assertThat(ready).isDone();
        assertThat(calls).hasValue(callsWhenBlocked);
        assertThat(task.toRows()).hasSize(1);
        assertThat(task.poll()).isEqualTo(new Poll.Done());
    }

    @Test
    void wakeUpsFromAnotherThreadAreNeverLost() {
        Task task = engine.threaded(source(context -> new Numbers(context, 2000) {
            private CompletableFuture<Void> read = CompletableFuture.completedFuture(null);

            @Override
            public Blocked isBlocked() {
                return read.isDone() ? null : Blocked.of(BlockingReason.SOURCE, read);
            }

            @Override
            public Batch getOutput() {
                read = CompletableFuture.runAsync(() -> {}, context.task().blockingExecutor());
                return super.getOutput();
            }
        }));

        assertThat(task.start(3).toRows()).hasSize(6000);
    }

    @Test
    void aMillionCompletedFuturesOverflowNoStack() {
        AtomicInteger waits = new AtomicInteger();
        Task task = engine.threaded(source(context -> new Numbers(context, 1) {
            @Override
            public Blocked isBlocked() {
                return waits.incrementAndGet() > 1_000_000
                        ? null
                        : Blocked.of(BlockingReason.OTHER, CompletableFuture.completedFuture(null));
            }
        }));

        assertThat(task.start(1).toRows()).hasSize(1);
        assertThat(waits).hasValueGreaterThan(1_000_000);
    }

    @Test
    void anOperatorThatReportsProgressIsCalledAgainThoughItsSourceIsBlocked() {
        Task task =
                engine.threaded(step(after(new CompletableFuture<>(), BlockingReason.SOURCE), context -> new Relay() {
                    private int steps;

                    @Override
                    public Batch getOutput() {
                        if (++steps < 5000) {
                            context.reportProgress();
                        }
                        return steps == 5000 ? Nodes.batch(context.memory(), 42) : null;
                    }
                }));

        try (Batch batch = ((Poll.Ready) task.poll()).batch()) {
            assertThat(values(batch.toRows())).containsExactly(42L);
        }
    }

    @Test
    void anOperatorThatFinishesIsNoticedWhileItsSourceWorksOnWithoutOutput() {
        AtomicBoolean enough = new AtomicBoolean();
        PlanNode busy = source(context -> new Numbers(context, 1) {
            @Override
            public Batch getOutput() {
                enough.set(true);
                context.reportProgress();
                return null;
            }
        });
        Task task = engine.threaded(step(busy, context -> new Relay() {
            @Override
            public boolean isFinished() {
                return enough.get();
            }
        }));

        assertThat(task.toRows()).isEmpty();
    }

    @Test
    void whatIsUpstreamOfAFinishedOperatorIsClosedBeforeItsLastBatchIsRead() {
        List<String> closed = new ArrayList<>();
        PlanNode first = step(endless(), context -> new Relay() {
            private boolean gave;

            @Override
            public Batch getOutput() {
                Batch output = super.getOutput();
                gave |= output != null;
                return output;
            }

            @Override
            public boolean isFinished() {
                return gave;
            }
        });
        Task task = engine.threaded(first, (operator, method) -> {
            if (method.equals("close")) {
                closed.add(operator);
            }
        });

        task.next().close();

        assertThat(closed).startsWith("Reader", "Worker");
    }

    @Test
    void anUnusedReservationIsReturnedWithItsCall() {
        Task task = engine.threaded(source(context -> new Numbers(context, 2) {
            @Override
            public Batch getOutput() {
                context.reserve(1 << 20);
                return super.getOutput();
            }
        }));

        task.next().close();

        assertThat(engine.usedBytes()).isLessThan(1024);
        assertThat(task.stats().peakBytes()).isGreaterThanOrEqualTo(1 << 20);
    }

    @Test
    void aSignalsFuturesAreCompleteOnceItsTaskHasEnded() {
        Object guard = new Object();
        AtomicReference<Signal> signal = new AtomicReference<>();
        Supplier<CompletableFuture<Void>> next = () -> {
            synchronized (guard) {
                return signal.get().next();
            }
        };
        Task task = engine.stepped(source(context -> {
            signal.set(context.task().newSignal(guard));
            return new Numbers(context, 1);
        }));
        task.start(1);
        CompletableFuture<Void> earlier = next.get();
        assertThat(earlier).isNotDone();

        task.cancel();

        assertThat(earlier).isCompleted();
        assertThat(next.get()).isCompleted();
    }
}

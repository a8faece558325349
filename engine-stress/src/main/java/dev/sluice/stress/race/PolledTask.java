package dev.sluice.stress.race;

import static java.util.Objects.requireNonNull;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import dev.sluice.exchange.OutputBuffers;
import dev.sluice.internal.arbitration.Member;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.task.FragmentTask;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.PlanFragment;
import dev.sluice.stress.workload.Audit;
import dev.sluice.stress.workload.Relation;
import dev.sluice.stress.workload.Row;
import dev.sluice.stress.workload.Slice;
import dev.sluice.stress.workload.SlicedTable;
import dev.sluice.task.Poll;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskState;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A real task for one sample of a race. It is serial, so its drivers run only inside {@link #run}, on the actors' own
 * threads, and a lost wake-up shows as a task that is still running when nothing is left to run. Thread-safe.
 */
final class PolledTask {
    private static final Engine ENGINE = Engine.create();
    private static final long WAKE_UP_NANOS = 5_000_000_000L;

    final Task task;

    private final Relation relation;
    private final SlicedTable table;
    private final Audit audit;
    private final Queue<Row> rows = new ConcurrentLinkedQueue<>();

    /** Its local exchanges hold one batch. */
    PolledTask(int drivers, SlicedTable table, Function<SlicedTable, Relation> query) {
        this(drivers, table, query, ENGINE::newTask);
    }

    private PolledTask(
            int drivers,
            SlicedTable table,
            Function<SlicedTable, Relation> query,
            BiFunction<PlanFragment, TaskOptions, Task> factory) {
        this.table = table;
        this.relation = query.apply(table);
        this.audit = new Audit(drivers, false);
        this.task = factory.apply(
                PlanFragment.of(relation.plan().build()),
                TaskOptions.builder()
                        .attribute(TaskHooks.class, audit)
                        .attribute(ExchangeBudget.class, new ExchangeBudget(1))
                        .build());
    }

    /** A task that sends the rows of a table to one destination, and waits after each page until it is acknowledged. */
    static PolledTask producing(SlicedTable table, OutputBuffers outputs, String name) {
        return new PolledTask(
                1,
                table,
                source -> new Relation(source.scan().plan().partitionedOutput(1), List.of(), false),
                (fragment, options) -> outputs.newTask(ENGINE, name, fragment, options));
    }

    /** A task that has passed on some rows, and waits at {@code gate} for the rest. */
    static PolledTask withSomethingToSpill(CompletableFuture<?> gate) {
        SlicedTable table = behind(CompletableFuture.completedFuture(null), gate);
        return new PolledTask(1, table, source -> source.scan().moved(plan -> plan.then(Ballast::new))).run();
    }

    /** A table with a slice of two one-row batches behind each gate. */
    static SlicedTable behind(CompletableFuture<?>... gates) {
        return new SlicedTable(IntStream.range(0, gates.length)
                .mapToObj(index -> new Slice(Row.sequence(2 * index, 2), 1, () -> gates[index]))
                .toList());
    }

    /** Runs drivers and reads rows until there is nothing for this thread to do. */
    PolledTask run() {
        try {
            while (task.poll() instanceof Poll.Ready ready) {
                try (Batch batch = ready.batch()) {
                    rows.addAll(Row.allOf(batch));
                }
            }
        } catch (SluiceException e) {
            if (task.state() == TaskState.RUNNING) {
                throw e;
            }
        }
        return this;
    }

    /** Asks for a spill as the arbitrator does, and returns once the engine's thread has done it or the driver is closed. */
    Runnable spill() {
        Member member = ((FragmentTask) task).member();
        Runnable start = requireNonNull(member.survey().largest()).start();
        return () -> {
            start.run();
            while (task.state() == TaskState.RUNNING && member.survey().spills() > 0) {
                LockSupport.parkNanos(10_000);
            }
            if (task.state() == TaskState.CANCELED) {
                task.completion().join();
            }
        };
    }

    /** Gives a wake-up that is on its way from another thread the time to arrive. One that is lost takes all that time. */
    PolledTask awaitWakeUp() {
        long end = System.nanoTime() + WAKE_UP_NANOS;
        while (run().task.state() == TaskState.RUNNING && System.nanoTime() - end < 0) {
            LockSupport.parkNanos(10_000);
        }
        return this;
    }

    TaskContext context() {
        return audit.context();
    }

    int rowsRead() {
        return rows.size();
    }

    /** Runs what is left, and gives the task's state, followed by whatever is wrong. */
    String outcome() {
        run();
        List<String> facts = new ArrayList<>(List.of(task.state().name()));
        if (task.state() == TaskState.FINISHED) {
            relation.mismatch(List.copyOf(rows)).ifPresent(facts::add);
        }
        task.error().ifPresent(error -> {
            if (task.state() == TaskState.FAILED) {
                facts.add(error.code().name());
            }
            Stream.of(error.getSuppressed()).forEach(later -> facts.add("then " + later.getClass()));
        });
        facts.addAll(audit.leftovers(task));
        facts.addAll(table.leftovers());
        task.cancel();
        return String.join("; ", facts);
    }
}

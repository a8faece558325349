package dev.sluice.stress.sweep;

import dev.sluice.Engine;
import dev.sluice.error.SluiceException;
import dev.sluice.exchange.OutputBuffers;
import dev.sluice.exchange.RemoteSplit;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.scheduler.CallerScheduler;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.internal.testing.ForcedSpills;
import dev.sluice.internal.testing.Trap;
import dev.sluice.plan.PlanFragment;
import dev.sluice.stress.workload.Audit;
import dev.sluice.stress.workload.Relation;
import dev.sluice.stress.workload.Row;
import dev.sluice.stress.workload.Slice;
import dev.sluice.stress.workload.SlicedTable;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** One run of a query, stepped on this thread, with one trap for all its tasks. */
final class SweepRun {
    private static final int DRIVERS = 2;
    private static final int BATCH_ROWS = 4;

    final Set<String> operators = new TreeSet<>();

    /** Whatever is wrong, a clean end with a wrong answer included. */
    final List<String> leftovers = new ArrayList<>();

    SluiceException readerError;

    long spilledBytes;

    private final Trap trap;
    private final ForcedSpills spills;
    private final CallerScheduler scheduler = new CallerScheduler();
    private final List<Member> members = new ArrayList<>();

    SweepRun(Engine engine, SmallQuery query, Trap trap, ForcedSpills spills) {
        this.spills = spills;
        this.trap = trap;
        SlicedTable table = new SlicedTable(
                List.of(Slice.of(Row.sequence(0, 6), BATCH_ROWS), Slice.of(Row.sequence(6, 4), BATCH_ROWS)));
        Relation relation = query.relation.apply(table);
        try (OutputBuffers outputs = OutputBuffers.create()) {
            if (query.isRemote()) {
                readRemotely(engine, outputs, relation);
            } else {
                read(add(options -> engine.newTask(relation.plan().build(), options)), relation);
            }
            while (scheduler.step()) {
                // A producer ends on its first turn after its reader has.
            }
            members.forEach(member -> leftovers.addAll(member.leftovers(member.task)));
            members.forEach(member -> spilledBytes += member.task.stats().spilledBytes());
            if (engine.gauges().spillFileBytes() != 0) {
                leftovers.add("spill files are left");
            }
        }
        leftovers.addAll(table.leftovers());
    }

    private void readRemotely(Engine engine, OutputBuffers outputs, Relation sent) {
        PlanFragment producer =
                PlanFragment.of(sent.plan().partitionedOutput(2, "key").build());
        add(options -> outputs.newTask(engine, "producer", producer, options)).start(DRIVERS);
        Relation received = Relation.exchange("input", sent.rows(), sent.ordered() ? Relation.Order.KEY_FIRST : null);
        Task reader = add(options -> engine.newTask(received.plan().build(), options));
        reader.addSplit("input", RemoteSplit.of(outputs, "producer", 0));
        reader.addSplit("input", RemoteSplit.of(outputs, "producer", 1));
        reader.noMoreSplits("input");
        read(reader, received);
    }

    private void read(Task task, Relation expected) {
        List<Row> rows = new ArrayList<>();
        try {
            task.start(DRIVERS).forEach(batch -> rows.addAll(Row.allOf(batch)));
            expected.mismatch(rows).ifPresent(leftovers::add);
        } catch (SluiceException e) {
            readerError = e;
        }
    }

    private Task add(Function<TaskOptions, Task> factory) {
        Member member = new Member();
        member.task = factory.apply(TaskOptions.builder()
                .batchRows(BATCH_ROWS)
                .attribute(TaskHooks.class, member)
                .attribute(ExchangeBudget.class, new ExchangeBudget(1))
                .build());
        member.arm(trap, member.task);
        members.add(member);
        return member.task;
    }

    private final class Member extends Audit {
        Task task;

        Member() {
            super(DRIVERS, false, spills);
        }

        @Override
        public CallerScheduler scheduler() {
            return scheduler;
        }

        @Override
        protected void beforeCall(String operator, String method) {
            operators.add(operator);
            super.beforeCall(operator, method);
        }
    }
}

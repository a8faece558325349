package dev.sluice.internal.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.join.JoinCase.KeyColumn;
import dev.sluice.internal.join.match.JoinKey.Nulls;
import dev.sluice.internal.join.match.JoinType;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.internal.testing.RowComparison;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskStats;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Joins that are made to spill at chosen moments, against the answer of two plain loops. */
class JoinSpillTest {
    private static final List<KeyColumn> ONE_KEY = List.of(new KeyColumn(0, Nulls.DISTINCT));
    private static final int[] DRIVERS = {1, 2, 7};

    private final Engine engine = Engine.create();

    /** Spills at the chances, counted from 1, that a predicate picks. */
    static class Spilling extends ProtocolChecker {
        final AtomicLong chances = new AtomicLong();
        private final LongPredicate when;

        Spilling(int drivers, LongPredicate when) {
            super(drivers, false);
            this.when = when;
        }

        @Override
        protected boolean forcesSpill() {
            return when.test(chances.incrementAndGet());
        }
    }

    @AfterEach
    void closeEngine() {
        engine.close();
    }

    @ParameterizedTest
    @EnumSource(JoinType.class)
    void aSpillAtAnyOneMomentChangesNoAnswer(JoinType type) {
        for (int drivers : DRIVERS) {
            JoinCase join = new JoinCase(type, ONE_KEY, drivers == 2, new Random(drivers)).cutTo(9, 8);
            PlanNode plan = join.hashJoin().build();
            Spilling checker;
            long moment = 0;
            do {
                moment += drivers == 7 ? 5 : 1;
                long chosen = moment;
                checker = new Spilling(drivers, chance -> chance == chosen);
                assertGives(join, run(plan, checker, Task::toRows));
            } while (checker.chances.get() >= moment);
            assertThat(moment).isGreaterThan(10);
        }
    }

    @ParameterizedTest
    @EnumSource(JoinType.class)
    void spillingOverAndOverChangesNoAnswer(JoinType type) {
        Random random = new Random(type.name().hashCode());
        int turn = 0;
        for (List<KeyColumn> keys : keysFor(type)) {
            for (boolean residual : new boolean[] {false, true}) {
                JoinCase join = new JoinCase(type, keys, residual, random);
                PlanNode plan = join.hashJoin().build();
                for (int drivers : DRIVERS) {
                    int period = 5 + random.nextInt(50);
                    assertGives(join, run(plan, new Spilling(drivers, chance -> chance % period == 0), Task::toRows));
                }
                int drivers = DRIVERS[turn++ % DRIVERS.length];
                CheckedRun always = run(plan, new Spilling(drivers, chance -> true), Task::toRows);
                assertGives(join, always);
                assertThat(count(always.stats(), "spillTables")).isPositive();
                Spilling racing = new Spilling(drivers, chance -> chance % 23 == 0);
                assertGives(join, run(plan, racing, task -> task.start(drivers).toRows()));
            }
        }
    }

    @Test
    void anyAllocationOfASpillingJoinMayFailWithoutALeak() {
        for (JoinCase join : smallCases()) {
            PlanNode plan = join.hashJoin().build();
            int allowed = 0;
            CheckedRun run;
            do {
                AtomicInteger left = new AtomicInteger(allowed++);
                Spilling checker = new Spilling(2, chance -> chance % 11 == 0) {
                    @Override
                    public void beforeAllocation() {
                        if (left.getAndDecrement() == 0) {
                            throw new SluiceException(ErrorCode.MEMORY_LIMIT, "injected");
                        }
                    }
                };
                run = run(plan, checker, Task::toRows);
            } while (run.failure() != null && run.failure().getMessage().contains("injected"));
            assertGives(join, run);
            assertThat(count(run.stats(), "spillTables")).isPositive();
        }
    }

    @Test
    void aSpillingJoinMayBeCancelledAtAnyCallWithoutALeak() {
        for (JoinCase join : smallCases()) {
            PlanNode plan = join.hashJoin().build();
            int allowed = 0;
            CheckedRun run;
            do {
                AtomicInteger left = new AtomicInteger(allowed++);
                List<Task> running = new ArrayList<>();
                Spilling checker = new Spilling(2, chance -> chance % 11 == 0) {
                    @Override
                    protected void beforeCall(String operator, String method) {
                        if (List.of("getOutput", "spill").contains(method) && left.getAndDecrement() == 0) {
                            running.get(0).cancel();
                        }
                    }
                };
                run = run(plan, checker, task -> {
                    running.add(task);
                    return task.toRows();
                });
            } while (run.failure() != null && run.failure().code() == ErrorCode.CANCELED);
            assertGives(join, run);
            assertThat(count(run.stats(), "spillTables")).isPositive();
        }
    }

    static long count(TaskStats stats, String counter) {
        return stats.nodes().stream()
                .flatMap(node -> node.operators().stream())
                .mapToLong(operator -> operator.counters().getOrDefault(counter, 0L))
                .sum();
    }

    private static List<JoinCase> smallCases() {
        return List.of(
                new JoinCase(JoinType.FULL, ONE_KEY, true, new Random(1)).cutTo(3, 5),
                new JoinCase(JoinType.FULL, List.of(), false, new Random(2)).cutTo(2, 5),
                new JoinCase(JoinType.MARK, List.of(new KeyColumn(2, Nulls.UNKNOWN)), false, new Random(3))
                        .cutTo(3, 6));
    }

    /** Column 2 has so few values that its keys cannot be split. */
    private static List<List<KeyColumn>> keysFor(JoinType type) {
        List<List<KeyColumn>> keys = new ArrayList<>(List.of(
                List.of(),
                List.of(new KeyColumn(2, Nulls.DISTINCT)),
                List.of(new KeyColumn(1, Nulls.EQUAL), new KeyColumn(0, Nulls.DISTINCT))));
        if (type == JoinType.ANTI || type == JoinType.MARK) {
            keys.add(List.of(new KeyColumn(0, Nulls.UNKNOWN)));
            keys.add(List.of(new KeyColumn(1, Nulls.DISTINCT), new KeyColumn(0, Nulls.UNKNOWN)));
        }
        return keys;
    }

    private CheckedRun run(PlanNode plan, Spilling checker, Function<Task, List<List<Object>>> reader) {
        return CheckedRun.of(engine, plan, TaskOptions.builder().batchRows(3), checker, reader);
    }

    private static void assertGives(JoinCase join, CheckedRun run) {
        if (run.failure() != null) {
            throw new AssertionError(join.toString(), run.failure());
        }
        assertThat(RowComparison.difference(join.expected(), run.rows(), false))
                .as("%s", join)
                .isEmpty();
    }
}

package dev.sluice.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.scheduler.CallerScheduler;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.plan.PlanFragment;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskState;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * An engine for one test, whose tasks are stepped by hand and whose exchanges hold one batch. Afterwards it checks the
 * protocol, and that nothing is left.
 */
final class SteppedEngine implements AfterEachCallback {
    private final Engine engine;
    private final CallerScheduler scheduler = new CallerScheduler();
    private final List<ProtocolChecker> checkers = new ArrayList<>();

    SteppedEngine() {
        this.engine = Engine.create();
    }

    SteppedEngine(Executor blockingExecutor) {
        this.engine = Engine.builder().blockingExecutor(blockingExecutor).build();
    }

    Task newTask(PlanBuilder plan) {
        return newTask(plan, 1);
    }

    Task newTask(PlanBuilder plan, int serialDrivers) {
        return newTask(PlanFragment.of(plan.build()), serialDrivers);
    }

    Task newTask(PlanFragment fragment, int serialDrivers) {
        ProtocolChecker checker = new ProtocolChecker(serialDrivers, false) {
            @Override
            public CallerScheduler scheduler() {
                return scheduler;
            }
        };
        checkers.add(checker);
        return engine.newTask(
                fragment,
                TaskOptions.builder()
                        .attribute(TaskHooks.class, checker)
                        .attribute(ExchangeBudget.class, new ExchangeBudget(1))
                        .build());
    }

    void runUntilIdle() {
        boolean ran;
        do {
            ran = scheduler.step();
        } while (ran);
    }

    /** A task, and what its host does to it; drivers run until they are idle after each action. */
    record Scenario(Task task, List<Runnable> actions) {}

    /** Plays a scenario again and again, and cancels it one action or one driver's turn later each time. */
    void cancelAtEachStep(ScriptedTable table, Supplier<Scenario> scenarios) {
        boolean cutShort = true;
        for (int steps = 0; cutShort; steps++) {
            Scenario scenario = scenarios.get();
            Iterator<Runnable> actions = scenario.actions().iterator();
            for (int step = 0; step < steps && cutShort; step++) {
                if (!scheduler.step()) {
                    cutShort = actions.hasNext();
                    if (cutShort) {
                        actions.next().run();
                    }
                }
            }
            scenario.task().cancel();

            assertThat(scenario.task().completion()).isCompletedWithValue(TaskState.CANCELED);
            assertThat(table.openResources()).isZero();
            assertThat(usedBytes()).isZero();
            runUntilIdle();
        }
    }

    long usedBytes() {
        return engine.memory().usedBytes();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        engine.close();
        checkers.forEach(checker -> assertThat(checker.violations()).isEmpty());
    }
}

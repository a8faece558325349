package dev.sluice.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.scheduler.CallerScheduler;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * An engine for one test, whose tasks are stepped by hand and whose exchanges hold one batch. Afterwards it checks the
 * protocol, and that nothing is left.
 */
final class SteppedEngine implements AfterEachCallback {
    private final Engine engine = Engine.create();
    private final CallerScheduler scheduler = new CallerScheduler();
    private final List<ProtocolChecker> checkers = new ArrayList<>();

    Task newTask(PlanBuilder plan) {
        return newTask(plan, 1);
    }

    Task newTask(PlanBuilder plan, int serialDrivers) {
        ProtocolChecker checker = new ProtocolChecker(serialDrivers, false) {
            @Override
            public CallerScheduler scheduler() {
                return scheduler;
            }
        };
        checkers.add(checker);
        return engine.newTask(
                plan.build(),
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

    long usedBytes() {
        return engine.memory().usedBytes();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        engine.close();
        checkers.forEach(checker -> assertThat(checker.violations()).isEmpty());
    }
}

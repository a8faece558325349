package dev.sluice.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.scheduler.CallerScheduler;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.operator.Operator;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.OperatorFactory;
import dev.sluice.plan.PlanFragment;
import dev.sluice.task.Poll;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * An engine and output buffers for one test, whose tasks are stepped by hand. Afterwards it closes them, and checks the
 * protocol and that no memory is left.
 */
final class Cluster implements AfterEachCallback {
    final Engine engine = Engine.create();
    final OutputBuffers buffers = OutputBuffers.create();
    long budget = 4 << 20;
    int batchRows = 10;
    long memoryLimit = 1 << 30;
    Runnable beforeAllocation = () -> {};
    Runnable beforeCall = () -> {};

    private final CallerScheduler scheduler = new CallerScheduler();
    private final List<ProtocolChecker> checkers = new ArrayList<>();
    private final List<Task> tasks = new ArrayList<>();

    Task newProducer(String name, PlanBuilder plan) {
        return kept(buffers.newTask(engine, name, PlanFragment.of(plan.build()), options()));
    }

    Task produce(String name, PlanBuilder plan, int drivers) {
        Task task = newProducer(name, plan);
        task.start(drivers);
        return task;
    }

    /** A task that is not started, with all of its splits under the input "in". */
    Task newConsumer(PlanBuilder plan, RemoteSplit... splits) {
        return fed(newTask(plan), splits);
    }

    Task newTask(PlanBuilder plan) {
        return kept(engine.newTask(plan.build(), options()));
    }

    static Task fed(Task task, RemoteSplit... splits) {
        for (RemoteSplit split : splits) {
            task.addSplit("in", split);
        }
        task.noMoreSplits("in");
        return task;
    }

    RemoteSplit split(String producer, int destination) {
        return RemoteSplit.of(buffers, producer, destination);
    }

    CompletableFuture<Pages> fetch(String producer, int destination, long firstPage, long maxBytes) {
        return buffers.fetch(PageRequest.of(producer, destination, firstPage, maxBytes));
    }

    void runUntilIdle() {
        boolean ran;
        do {
            ran = scheduler.step();
        } while (ran);
    }

    /** Runs a serial task by turns with the started ones, and fails where waiting would hang. */
    List<List<Object>> read(Task task) {
        List<List<Object>> rows = new ArrayList<>();
        for (Poll poll = task.poll(); !(poll instanceof Poll.Done); poll = task.poll()) {
            if (poll instanceof Poll.Ready ready) {
                try (Batch batch = ready.batch()) {
                    rows.addAll(batch.toRows());
                }
            } else if (poll instanceof Poll.Blocked blocked) {
                runUntilIdle();
                assertThat(blocked.future())
                        .as("the wait of a task after all others ran")
                        .isDone();
            }
        }
        runUntilIdle();
        return rows;
    }

    /** The rows of a started task that must finish, and whose results fit in its buffer. */
    List<List<Object>> read(Results results, Task task) {
        runUntilIdle();
        assertThat(task.stats().blockedDrivers()).as("blocked drivers").isZero();
        return results.toRows();
    }

    long usedBytes() {
        return engine.memory().usedBytes();
    }

    /** Closes every task so far, and checks what they left. */
    void closeTasks() {
        tasks.forEach(Task::cancel);
        runUntilIdle();
        tasks.forEach(Task::close);
        tasks.clear();
        checkers.forEach(checker -> assertThat(checker.violations()).isEmpty());
        checkers.clear();
        assertThat(usedBytes()).as("bytes left").isZero();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        closeTasks();
        buffers.close();
        engine.close();
    }

    private Task kept(Task task) {
        tasks.add(task);
        return task;
    }

    private TaskOptions options() {
        ProtocolChecker checker = new ProtocolChecker(2, true) {
            @Override
            public CallerScheduler scheduler() {
                return scheduler;
            }

            /** A refusal would keep results from piling up unread, as those of several tasks must. */
            @Override
            public Operator createOperator(String name, OperatorFactory factory, OperatorContext context) {
                return super.createOperator(
                        name, name.equals("Output") ? reluctant -> factory.create(context) : factory, context);
            }

            @Override
            public void beforeAllocation() {
                beforeAllocation.run();
            }

            @Override
            protected void beforeCall(String operator, String method) {
                beforeCall.run();
            }
        };
        checkers.add(checker);
        return TaskOptions.builder()
                .attribute(TaskHooks.class, checker)
                .attribute(ExchangeBudget.class, new ExchangeBudget(budget))
                .batchRows(batchRows)
                .memoryLimit(memoryLimit)
                .build();
    }
}

package dev.sluice.stress.fuzz;

import static java.util.stream.Collectors.joining;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.exchange.OutputBuffers;
import dev.sluice.exchange.RemoteSplit;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.plan.PlanFragment;
import dev.sluice.plan.PlanNode;
import dev.sluice.stress.fuzz.data.Choices;
import dev.sluice.stress.fuzz.data.Dataset;
import dev.sluice.stress.fuzz.data.Tables;
import dev.sluice.stress.fuzz.query.Step;
import dev.sluice.task.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** One run of a query on Sluice, with the tasks that feed it, checked for protocol and leaks. One thread. */
final class SluiceRun implements Step.Sources {
    private static final int THREADS = 3;
    private static final Set<ErrorCode> DATA_ERRORS = Set.of(
            ErrorCode.NUMERIC_OVERFLOW,
            ErrorCode.DIVISION_BY_ZERO,
            ErrorCode.INVALID_CAST,
            ErrorCode.INVALID_ARGUMENT,
            ErrorCode.TOO_MANY_ROWS);

    /** What runs share. Tasks that feed a query have an engine of their own, since they may outlive it a little. */
    record Host(Engine engine, Engine feeders, Tables tables) implements AutoCloseable {
        Host() {
            this(
                    Engine.builder().threads(THREADS).build(),
                    Engine.builder().threads(THREADS).build(),
                    new Tables());
        }

        @Override
        public void close() {
            try (tables;
                    feeders) {
                engine.close();
            }
        }
    }

    private record Feeder(String name, PlanNode plan, int destinations) {}

    private final Host host;
    private final Execution execution;
    private final Choices encodings;
    private final List<Feeder> feeders = new ArrayList<>();

    SluiceRun(Host host, Execution execution) {
        this.host = host;
        this.execution = execution;
        this.encodings = new Choices(execution.encoding());
    }

    Answer answer(Step query) {
        try (Engine limited = execution.pressure().newEngine(THREADS)) {
            CheckedRun run = run(
                    limited != null ? limited : host.engine, query.plan(this).build());
            if (run.stats().peakBytes() > execution.pressure().bytes()) {
                throw new AssertionError("the peak of " + run.stats().peakBytes() + " bytes passed the limit");
            }
            SluiceException failure = run.failure();
            while (failure != null
                    && failure.code() == ErrorCode.EXCHANGE_FAILED
                    && failure.getCause() instanceof SluiceException cause) {
                failure = cause;
            }
            if (failure == null) {
                return Answer.of(run.rows())
                        .with(run.stats().spilledBytes() > 0 ? Answer.Memory.SPILLED : Answer.Memory.SUFFICED);
            }
            if (failure.code() == ErrorCode.MEMORY_LIMIT && execution.pressure().isTiny()) {
                return Answer.failure(failure.toString(), false).with(Answer.Memory.RAN_OUT);
            }
            return DATA_ERRORS.contains(failure.code())
                    ? Answer.failure(failure.toString(), false)
                    : Answer.broken(failure);
        } catch (RuntimeException | AssertionError e) {
            return Answer.broken(e);
        }
    }

    /** The plan of each task, as an indented tree. */
    String describe(Step query) {
        String consumer = tree(query.plan(this).build());
        return feeders.stream()
                .map(feeder -> feeder.name + ":\n" + tree(feeder.plan))
                .collect(joining("", consumer, ""));
    }

    @Override
    public PlanBuilder table(Dataset data) {
        return host.tables.read(data, encodings.bits());
    }

    @Override
    public PlanBuilder tasks(PlanBuilder producer, int destinations, Function<String, PlanBuilder> consumer) {
        String name = "task " + feeders.size();
        feeders.add(new Feeder(name, producer.build(), destinations));
        return consumer.apply(name);
    }

    private CheckedRun run(Engine engine, PlanNode plan) {
        List<Task> started = new ArrayList<>();
        CheckedRun run;
        try (OutputBuffers outputs = OutputBuffers.create()) {
            try {
                for (Feeder feeder : feeders) {
                    Task task = outputs.newTask(
                            host.feeders,
                            feeder.name,
                            PlanFragment.of(feeder.plan),
                            execution
                                    .withAmpleMemory()
                                    .options()
                                    .attribute(TaskHooks.class, execution.newChecker())
                                    .build());
                    started.add(task);
                    connect(task, feeder.plan, outputs);
                    task.start(execution.drivers());
                }
                run = CheckedRun.of(engine, plan, execution.options(), execution.newChecker(), task -> {
                    connect(task, plan, outputs);
                    return execution.parallel()
                            ? task.start(execution.drivers()).toRows()
                            : task.toRows();
                });
            } finally {
                started.forEach(Task::close);
            }
        }
        if (host.feeders.memory().usedBytes() != 0 || host.feeders.gauges().spillFileBytes() != 0) {
            throw new AssertionError("the tasks that fed the query still hold memory or spill files");
        }
        return run;
    }

    private void connect(Task task, PlanNode node, OutputBuffers outputs) {
        for (Feeder feeder : feeders) {
            if (node.splitInput().equals(Optional.of(feeder.name))) {
                for (int destination = 0; destination < feeder.destinations; destination++) {
                    task.addSplit(feeder.name, RemoteSplit.of(outputs, feeder.name, destination));
                }
                task.noMoreSplits(feeder.name);
            }
        }
        node.sources().forEach(source -> connect(task, source, outputs));
    }

    private static String tree(PlanNode node) {
        return node.sources().stream()
                .map(SluiceRun::tree)
                .collect(joining("", node.label() + "\n", ""))
                .indent(2);
    }
}

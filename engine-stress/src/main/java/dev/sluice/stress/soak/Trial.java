package dev.sluice.stress.soak;

import dev.sluice.Engine;
import dev.sluice.stress.workload.Relation;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskState;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;

/** One random query from its plan to its audit. Its seed decides all but the timing. One thread runs it; any may dump it. */
final class Trial {
    /** Keeps the largest inputs from being cut into so many batches that one trial takes seconds. */
    private static final int MAX_BATCHES = 64;

    private final long seed;
    private final Dice dice;
    private final Background background;
    private final Excuses excuses = new Excuses();
    private final int maxRows;
    private final Reading reading;
    private final TaskOptions options;
    private final List<Subject> subjects = new CopyOnWriteArrayList<>();

    Trial(long seed, long engineLimit, ScheduledExecutorService threads) {
        this.seed = seed;
        this.dice = new Dice(seed);
        this.background = new Background(threads);
        this.maxRows = dice.oneIn(100) ? 20_000 : 8 * dice.magnitude(6);
        this.reading = new Reading(dice, background, excuses);
        this.options = Limits.draw(dice, engineLimit, excuses);
    }

    /** Runs the query, tells {@code outcomes} how each task ended, and returns what was wrong. */
    Optional<Finding> run(Engine engine, BufferAllocator allocator, Consumer<String> outcomes)
            throws InterruptedException {
        try (Sources sources = new Sources(dice, maxRows, background, excuses);
                TaskGraph graph = new TaskGraph(dice, this::newSubject)) {
            Subject root = newSubject();
            Query query = new RandomPlans(dice, sources, graph, maxRows).query(root);
            try (Task task = root.create(own -> engine.newTask(query.fragment(), own))) {
                graph.start(engine);
                read(task, query.answer(), allocator);
            }
            subjects.forEach(Subject::awaitEnd);
            background.awaitQuiet();
            sources.audit();
            for (Subject subject : subjects) {
                subject.audit();
                outcomes.accept(subject.outcome());
            }
        } catch (RuntimeException | AssertionError | IOException e) {
            background.report("the trial threw " + Finding.trace(e));
        }
        return background.findings().isEmpty() ? Optional.empty() : Optional.of(finding());
    }

    /** The finding for a trial that does not end. */
    Finding stuck(String fact) {
        background.report(fact);
        return finding();
    }

    private Subject newSubject() {
        Subject subject = new Subject(dice, options, 1 + maxRows / MAX_BATCHES, background, excuses);
        subjects.add(subject);
        return subject;
    }

    private void read(Task task, Relation relation, BufferAllocator allocator)
            throws IOException, InterruptedException {
        try {
            relation.mismatch(reading.read(task, allocator)).ifPresent(background::report);
            if (task.state() != TaskState.FINISHED) {
                background.report("the reader saw a clean end of a task that is " + task.state());
            }
        } catch (RuntimeException | ExecutionException e) {
            if (!excuses.cover(e)) {
                background.report("nothing explains that the reader got " + Finding.trace(e));
            }
        }
    }

    private Finding finding() {
        String tasks = subjects.stream().map(Subject::toString).collect(Collectors.joining("\n"));
        return new Finding(seed, background.findings(), reading + "; excused: " + excuses + "\n" + tasks);
    }
}

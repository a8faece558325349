package dev.sluice.bench.memory;

import dev.sluice.Engine;
import dev.sluice.bench.data.LoadedTables;
import dev.sluice.bench.harness.ExpectedResult;
import dev.sluice.bench.harness.Query;
import dev.sluice.bench.tpch.TpchGenerator;
import dev.sluice.bench.tpch.TpchQueries;
import dev.sluice.error.SluiceException;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;

/** Many TPC-H queries at once under one engine's limit. Each must give the answer that it gives alone and unlimited. */
final class Crowd {
    private final int threads;
    private final List<String> problems = new CopyOnWriteArrayList<>();
    private final LongAdder spilledBytes = new LongAdder();

    private record Question(Query query, ExpectedResult answer) {}

    private Crowd(int threads) {
        this.threads = threads;
    }

    static Finding measure(BigDecimal scale, long limit, int queries, int rounds, int threads)
            throws IOException, InterruptedException {
        Crowd crowd = new Crowd(threads);
        try (LoadedTables tables = new LoadedTables(TpchGenerator.dataSet(scale))) {
            return crowd.run(crowd.questions(tables), limit, queries, rounds);
        }
    }

    private List<Question> questions(LoadedTables tables) {
        try (Engine unlimited = Engine.builder().threads(threads).build()) {
            return TpchQueries.numbers().stream()
                    .map(number -> answer(unlimited, TpchQueries.query(number, tables)))
                    .toList();
        }
    }

    private Question answer(Engine unlimited, Query query) {
        try (Task task = unlimited.newTask(query.plan())) {
            return new Question(
                    query, new ExpectedResult(task.start(threads).toRows(), query.sortColumns(), Integer.MAX_VALUE));
        }
    }

    private Finding run(List<Question> questions, long limit, int queries, int rounds) {
        try (Engine engine =
                Engine.builder().threads(threads).memoryLimit(limit).build()) {
            long start = System.nanoTime();
            for (int round = 0; round < rounds; round++) {
                int first = round * queries;
                Clients.runTogether(queries, client -> ask(engine, questions.get((first + client) % questions.size())));
            }
            long peak = engine.memory().peakBytes();
            if (peak > limit) {
                problems.add("the accounted peak was " + peak);
            }
            Map<String, Number> figures = new LinkedHashMap<>();
            figures.put("limitBytes", limit);
            figures.put("queries", queries * rounds);
            figures.put("secondsPerRound", (System.nanoTime() - start) / 1e9 / rounds);
            figures.put("spilledBytes", spilledBytes.sum());
            figures.put("peakBytes", peak);
            return new Finding("crowd", problems, figures, Map.of());
        }
    }

    private void ask(Engine engine, Question question) {
        String label = "query " + question.query().id();
        TaskOptions options = TaskOptions.builder().label(label).build();
        try (Task task = engine.newTask(question.query().plan(), options)) {
            question.answer()
                    .difference(task.start(threads).toRows())
                    .ifPresent(difference -> problems.add(label + ": " + difference));
            spilledBytes.add(task.stats().spilledBytes());
        } catch (SluiceException e) {
            problems.add(label + ": " + e);
        }
    }
}

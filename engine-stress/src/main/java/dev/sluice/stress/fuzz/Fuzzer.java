package dev.sluice.stress.fuzz;

import dev.sluice.stress.fuzz.data.Choices;
import dev.sluice.stress.fuzz.data.Dataset;
import dev.sluice.stress.fuzz.query.RandomQueries;
import dev.sluice.type.RowType;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Runs numbered plans. The seed and a plan's number settle its tables, its query and how it runs, whatever ran before it
 * and on however many threads. A round of consecutive plans shares its tables. Thread-safe.
 */
final class Fuzzer {
    private static final int PLANS_PER_ROUND = 200;
    private static final int MOST_REPRODUCTIONS = 10;

    private final long seed;
    private final PrintWriter out;
    private final Tally tally = new Tally();

    Fuzzer(long seed, PrintWriter out) {
        this.seed = seed;
        this.out = out;
    }

    /** Runs the plans from {@code first} to just under {@code end}, and prints what it finds as it goes. */
    Tally run(long first, long end, int threads) {
        ExecutorService workers = Executors.newFixedThreadPool(threads);
        try {
            LongStream.rangeClosed(first / PLANS_PER_ROUND, (end - 1) / PLANS_PER_ROUND)
                    .mapToObj(round -> CompletableFuture.runAsync(() -> runRound(round, first, end), workers))
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            workers.shutdownNow();
        }
        return tally;
    }

    private void runRound(long round, long first, long end) {
        List<Dataset> tables = tables(new Choices(seed, round, 0));
        long stop = Math.min(end, (round + 1) * PLANS_PER_ROUND);
        long plan = Math.max(first, round * PLANS_PER_ROUND);
        while (plan < stop) {
            // A finding may leave either engine unfit, so the next plan gets new ones.
            try (Judge judge = new Judge()) {
                boolean clean = true;
                while (plan < stop && clean) {
                    clean = runPlan(plan++, tables, judge);
                }
            }
        }
    }

    /** Answers whether the plan passed. */
    private boolean runPlan(long number, List<Dataset> tables, Judge judge) {
        Choices choices = new Choices(seed, number);
        RandomQueries.Query query;
        try {
            query = RandomQueries.draw(tables, choices);
        } catch (RuntimeException e) {
            tally.add(Outcome.REFUSED);
            report(number, Outcome.REFUSED, () -> Answer.broken(e).show(RowType.EMPTY));
            return true;
        }
        Execution execution = Execution.random(choices, query);
        Judge.Ruling ruling = judge.rule(query.root(), execution);
        tally.add(ruling.outcome());
        if (ruling.sluice().memory() == Answer.Memory.SPILLED) {
            tally.spilled(execution.pressure());
        }
        if (ruling.outcome() == Outcome.SAME_ROWS) {
            tally.compared(query.root());
        } else if (ruling.outcome().isFinding()) {
            report(number, ruling.outcome(), () -> new Shrinker(judge, execution, query.root(), ruling).reproduction());
        }
        return !ruling.outcome().isFinding();
    }

    private void report(long number, Outcome outcome, Supplier<String> reproduction) {
        out.printf(
                "Plan %d: %s%nRepeat with: java -jar engine-stress.jar fuzz --seed %d --first %d --plans 1%n",
                number, outcome, seed, number);
        if (tally.findings() <= MOST_REPRODUCTIONS) {
            out.printf("Plan %d in detail: %s%n%n", number, reproduction.get());
        }
    }

    /** Small tables are listed more often, since they are quick. The largest spans several pages. */
    private static List<Dataset> tables(Choices choices) {
        List<Dataset> tables = new ArrayList<>();
        for (int index = 0; index < 8; index++) {
            tables.addAll(Collections.nCopies(
                    8, Dataset.random("t" + index, choices.between(8, index < 6 ? 30 : 100), choices)));
        }
        tables.add(Dataset.random("empty", 0, choices));
        tables.add(Dataset.random("single", 1, choices));
        tables.add(Dataset.random(
                "large", choices.oneIn(8) ? choices.between(4_000, 13_000) : choices.between(150, 400), choices));
        return tables;
    }
}

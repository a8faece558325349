package dev.sluice.stress.fuzz;

import static java.util.stream.Collectors.joining;

import dev.sluice.error.SluiceException;
import dev.sluice.stress.fuzz.data.Dataset;
import dev.sluice.stress.fuzz.query.Step;
import dev.sluice.stress.fuzz.query.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a query and its tables smaller for as long as it is still a finding. One thread. */
final class Shrinker {
    private static final int MOST_ATTEMPTS = 1_500;

    private final Judge judge;
    private final Execution execution;
    private Step query;
    private Judge.Ruling ruling;
    private int attempts;
    private int tables;

    Shrinker(Judge judge, Execution execution, Step query, Judge.Ruling ruling) {
        this.judge = judge;
        this.execution = execution;
        this.query = query;
        this.ruling = ruling;
    }

    /** The tables, the query in both languages, and both answers. */
    String reproduction() {
        while (attempts < MOST_ATTEMPTS && (shrinkSteps() || shrinkTables())) {
            attempts++;
        }
        return String.join(
                "\n",
                ruling.outcome() + ", " + execution,
                datasets().stream().map(Dataset::toString).collect(joining("\n")),
                query.query() + ";",
                "Plan:\n" + judge.describePlan(query, execution).stripTrailing(),
                "Sluice:\n" + ruling.sluice().show(query.type()),
                "DuckDB:\n" + ruling.duckDb().show(query.type()));
    }

    /** Tries a part of the query for the whole, and a table of its rows for a part. */
    private boolean shrinkSteps() {
        Step root = query;
        List<Step> parts = root.steps().filter(step -> step.data() == null).toList();
        List<Step> below = parts.subList(0, Math.max(0, parts.size() - 1));
        if (below.stream().anyMatch(step -> adopt(() -> step))) {
            return true;
        }
        List<Term> calls =
                root.terms().stream().flatMap(term -> term.calls(true)).toList();
        boolean lone = root.type().size() == 1
                && root.terms().size() == 1
                && root.features().contains("project");
        return calls.stream()
                        .limit(Math.max(0, calls.size() - (lone ? 1 : 0)))
                        .anyMatch(term -> adopt(() -> root.valuesOf(term)))
                || root.simpler().get().stream().anyMatch(step -> adopt(() -> step.on(root.inputs())))
                || IntStream.range(0, below.size()).anyMatch(index -> tabulate(below.get(below.size() - 1 - index)));
    }

    @SuppressWarnings("ReferenceEquality") // It is this very step that is replaced.
    private boolean tabulate(Step part) {
        Answer answer = judge.expected(part);
        Step table = Step.scan(new Dataset("part" + tables++, part.type(), answer.rows()));
        return !answer.failed() && adopt(() -> replace(query, step -> step == part, table));
    }

    private boolean shrinkTables() {
        boolean shrunk = false;
        for (Dataset original : datasets()) {
            Dataset data = original;
            for (int chunk = Integer.highestOneBit(data.rows().size()); chunk > 0; chunk /= 2) {
                for (int end = data.rows().size(); end > 0; end -= chunk) {
                    List<List<@Nullable Object>> rows = new ArrayList<>(data.rows());
                    rows.subList(Math.max(0, end - chunk), end).clear();
                    data = smaller(data, data.withRows(rows));
                }
            }
            for (String column : original.type().names()) {
                data = data.type().size() > 1 ? smaller(data, data.without(column)) : data;
            }
            shrunk |= !data.equals(original);
        }
        return shrunk;
    }

    private Dataset smaller(Dataset data, Dataset candidate) {
        return adopt(() -> replace(query, step -> data.equals(step.data()), Step.scan(candidate))) ? candidate : data;
    }

    private boolean adopt(Supplier<Step> change) {
        if (attempts++ >= MOST_ATTEMPTS) {
            return false;
        }
        Step candidate;
        try {
            candidate = change.get();
        } catch (SluiceException readsADroppedColumn) {
            return false;
        }
        Judge.Ruling verdict = judge.rule(candidate, execution);
        if (!verdict.outcome().isFinding()
                || (verdict.duckDb().broken() && !ruling.duckDb().broken())) {
            return false;
        }
        query = candidate;
        ruling = verdict;
        return true;
    }

    private List<Dataset> datasets() {
        return query.steps()
                .flatMap(step -> Stream.ofNullable(step.data()))
                .distinct()
                .toList();
    }

    private static Step replace(Step step, Predicate<Step> target, Step replacement) {
        return target.test(step)
                ? replacement
                : step.on(step.inputs().stream()
                        .map(input -> replace(input, target, replacement))
                        .toList());
    }
}

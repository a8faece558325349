package dev.sluice.stress.fuzz;

import dev.sluice.stress.fuzz.query.Step;
import java.util.List;
import java.util.stream.Stream;

/**
 * Puts a query to both engines, and decides whether their answers agree.
 *
 * <p>SQL leaves open which values an engine computes, so one may meet an error that the other never reaches. That is
 * excused only by a witness: a part of the query on which both fail, once made to compute all of it. One thread.
 */
final class Judge implements AutoCloseable {
    /** Where DuckDB gives up on a query that PostgreSQL answers. The manual has an example of each. */
    private static final List<String> DUCKDB_LIMITS =
            List.of("Unimplemented type for mark join", "Overflow in HUGEINT addition");

    private final DuckDb duckDb = new DuckDb();
    private final SluiceRun.Host host = new SluiceRun.Host();

    record Ruling(Outcome outcome, Answer sluice, Answer duckDb) {}

    Ruling rule(Step query, Execution execution) {
        Answer ours = new SluiceRun(host, execution).answer(query);
        Answer theirs = duckDb.answer(query);
        Outcome outcome = compare(query, ours, theirs);
        if (outcome == Outcome.SLUICE_BROKE || !outcome.isFinding()) {
            return new Ruling(outcome, ours, theirs);
        }
        if (ours.failed() != theirs.failed() && !theirs.broken() && hasWitness(query, execution, theirs.failed())) {
            outcome = ours.failed() ? Outcome.ONLY_SLUICE_REACHES_ERROR : Outcome.ONLY_DUCKDB_REACHES_ERROR;
        } else if (!ours.failed()
                && !compare(query, ours, duckDb.optimizedAnswer(query)).isFinding()) {
            outcome = Outcome.SAME_ONCE_OPTIMIZED;
        } else if (!ours.failed() && DUCKDB_LIMITS.stream().anyMatch(String.valueOf(theirs.error())::contains)) {
            outcome = Outcome.BEYOND_DUCKDB;
        }
        return new Ruling(outcome, ours, theirs);
    }

    /** What DuckDB alone makes of a query. */
    Answer expected(Step query) {
        return duckDb.answer(query);
    }

    String describePlan(Step query, Execution execution) {
        return new SluiceRun(host, execution).describe(query);
    }

    @Override
    public void close() {
        try (duckDb) {
            host.close();
        }
    }

    private static Outcome compare(Step query, Answer ours, Answer theirs) {
        if (ours.broken()) {
            return Outcome.SLUICE_BROKE;
        }
        if (ours.memory() == Answer.Memory.RAN_OUT) {
            return Outcome.OUT_OF_MEMORY;
        }
        if (theirs.failed()) {
            return ours.failed() && !theirs.broken() ? Outcome.BOTH_FAIL : Outcome.DUCKDB_FAILS;
        }
        if (ours.failed()) {
            return Outcome.SLUICE_FAILS;
        }
        if (!ResultComparison.same(query, ours.rows(), theirs.rows())) {
            return Outcome.DIFFERENT_ROWS;
        }
        return ours.rows().isEmpty() ? Outcome.NO_ROWS : Outcome.SAME_ROWS;
    }

    /** Sluice promises no error from what a CASE or COALESCE skips, so {@code guarded} parts excuse only DuckDB. */
    private boolean hasWitness(Step query, Execution execution, boolean guarded) {
        return query.steps()
                .flatMap(step -> Stream.concat(
                        step.terms().stream()
                                .flatMap(term -> term.calls(guarded))
                                .map(step::valuesOf),
                        Stream.of(step)))
                .anyMatch(part -> {
                    Answer ours = new SluiceRun(host, execution.withAmpleMemory()).answer(part);
                    return ours.failed() && compare(part, ours, duckDb.answer(part)) == Outcome.BOTH_FAIL;
                });
    }
}

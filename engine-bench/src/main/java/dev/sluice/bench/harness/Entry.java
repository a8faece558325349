package dev.sluice.bench.harness;

import dev.sluice.plan.PlanNode;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A question with its plan and its right answer, or with the reason why it cannot be run. Used by one thread. */
final class Entry {
    private final Question question;
    private final Timings planning = new Timings();
    private Verdict verdict = Verdict.CORRECT;
    private @Nullable PlanNode plan;
    private @Nullable ExpectedResult expected;
    private double firstPlanningMs;

    Entry(Question question, Oracle oracle) {
        this.question = question;
        try {
            long start = System.nanoTime();
            plan = question instanceof SqlQuery text ? text.planner().apply(text.sql()) : ((Query) question).plan();
            firstPlanningMs = (System.nanoTime() - start) / 1e6;
            expected = oracle.answer(question);
        } catch (RuntimeException e) {
            verdict = Verdict.of(e);
        } catch (SQLException e) {
            verdict = new Verdict(Verdict.Outcome.FAILED, "DuckDB has no answer: " + e.getMessage());
        }
    }

    Question question() {
        return question;
    }

    /** Correct so far if it has a plan and an answer. */
    Verdict verdict() {
        return verdict;
    }

    PlanNode plan() {
        return Objects.requireNonNull(plan);
    }

    ExpectedResult expected() {
        return Objects.requireNonNull(expected);
    }

    @Nullable
    PlanNode handBuilt() {
        return question instanceof SqlQuery text ? text.handBuilt() : null;
    }

    /** Only for the time that it takes. */
    void planAgain(boolean measured) {
        if (verdict.correct() && question instanceof SqlQuery text) {
            long start = System.nanoTime();
            PlanNode unused = text.planner().apply(text.sql());
            if (measured) {
                planning.add(System.nanoTime() - start);
            }
        }
    }

    /** Null unless it was planned from text. */
    Measurement.@Nullable Planning planning() {
        return verdict.correct() && question instanceof SqlQuery
                ? new Measurement.Planning(firstPlanningMs, planning.medianMillis())
                : null;
    }
}

package dev.sluice.dsl;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.Expression;
import dev.sluice.internal.join.JoinSpec;
import dev.sluice.internal.join.match.JoinKey;
import dev.sluice.internal.join.match.JoinType;
import java.util.List;
import java.util.Objects;

/**
 * Describes a join for {@link PlanBuilder#join(Join)}: its type, its build side and its condition. The plan that it is
 * joined to is the probe side, and counts as the left one. Immutable.
 *
 * <pre>{@code
 * orders.join(Join.left(returns).on("id", "order_id").where(col("refund").gt(col("price"))))
 * }</pre>
 *
 * <p>Two rows <em>match</em> if all keys are equal and the {@link #where} condition is true. Without keys, every pair of
 * rows is tried.
 */
public final class Join {
    final PlanBuilder build;
    final JoinSpec spec;

    private Join(PlanBuilder build, JoinSpec spec) {
        this.build = Objects.requireNonNull(build, "build");
        this.spec = spec;
    }

    /** Gives every pair of rows that match, with the probe's columns and then the build's. */
    public static Join inner(PlanBuilder build) {
        return of(JoinType.INNER, build);
    }

    /** Like {@link #inner}, and also gives each probe row that has no match, with nulls for the build's columns. */
    public static Join left(PlanBuilder build) {
        return of(JoinType.LEFT, build);
    }

    /** Like {@link #inner}, and also gives each build row that has no match, with nulls for the probe's columns. */
    public static Join right(PlanBuilder build) {
        return of(JoinType.RIGHT, build);
    }

    /** Like {@link #inner}, and also gives the rows of both sides that have no match. */
    public static Join full(PlanBuilder build) {
        return of(JoinType.FULL, build);
    }

    /** Gives the probe rows that have a match, once each: {@code EXISTS} and {@code IN}. */
    public static Join semi(PlanBuilder build) {
        return of(JoinType.SEMI, build);
    }

    /** Gives the probe rows that have no match: {@code NOT EXISTS}, or with {@link #onNullAware} {@code NOT IN}. */
    public static Join anti(PlanBuilder build) {
        return of(JoinType.ANTI, build);
    }

    /** Gives the build rows that have a match, once each. */
    public static Join rightSemi(PlanBuilder build) {
        return of(JoinType.RIGHT_SEMI, build);
    }

    /** Gives the build rows that have no match. */
    public static Join rightAnti(PlanBuilder build) {
        return of(JoinType.RIGHT_ANTI, build);
    }

    /**
     * Gives every probe row, and a boolean {@code column} that says whether it has a match: {@code EXISTS} as a value, or
     * with {@link #onNullAware} {@code IN}, which may be null.
     */
    public static Join mark(PlanBuilder build, String column) {
        return new Join(build, new JoinSpec(JoinType.MARK, List.of(), null, Objects.requireNonNull(column, "column")));
    }

    /** Adds a key. A null matches nothing. */
    public Join on(String probeKey, String buildKey) {
        return with(probeKey, buildKey, JoinKey.Nulls.DISTINCT);
    }

    /** Adds a key for each pair of columns. */
    public Join on(List<String> probeKeys, List<String> buildKeys) {
        if (probeKeys.isEmpty() || probeKeys.size() != buildKeys.size()) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT,
                    "a join needs as many keys on one side as on the other, and at least one, not " + probeKeys
                            + " and " + buildKeys);
        }
        Join join = this;
        for (int i = 0; i < probeKeys.size(); i++) {
            join = join.on(probeKeys.get(i), buildKeys.get(i));
        }
        return join;
    }

    /** Adds a key on which a null matches a null: {@code IS NOT DISTINCT FROM}. */
    public Join onNullEqual(String probeKey, String buildKey) {
        return with(probeKey, buildKey, JoinKey.Nulls.EQUAL);
    }

    /**
     * Adds the key of {@code probeKey IN (SELECT buildKey ...)} to an {@link #anti} or {@link #mark} join; the other keys
     * and the condition choose the subquery's rows. For a row without a match, the answer is unknown if a null on either
     * side stands in the way of one. An anti join drops that row, and a mark join marks it null.
     */
    public Join onNullAware(String probeKey, String buildKey) {
        return with(probeKey, buildKey, JoinKey.Nulls.UNKNOWN);
    }

    /** Adds a condition on the columns of both sides. Unlike a filter after the join, it decides what is a match. */
    public Join where(Expression condition) {
        return new Join(build, spec.where(Objects.requireNonNull(condition, "condition")));
    }

    private static Join of(JoinType type, PlanBuilder build) {
        return new Join(build, new JoinSpec(type, List.of(), null, null));
    }

    private Join with(String probeKey, String buildKey, JoinKey.Nulls nulls) {
        return new Join(build, spec.with(new JoinSpec.Key(probeKey, buildKey, nulls)));
    }
}

package dev.sluice.dsl;

import dev.sluice.expression.Expression;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A CASE that {@link Expressions#when} started. A row takes the value of the first condition that is true for it, and
 * nothing after that is evaluated for the row. Immutable.
 */
public final class Case {
    private final @Nullable Object[] branches;

    Case(@Nullable Object... branches) {
        this.branches = branches;
    }

    /** Adds a branch after the others. */
    public Case when(Expression condition, @Nullable Object value) {
        return new Case(followedBy(condition, value));
    }

    /** Ends the CASE with the value of rows that meet no condition. */
    public Expression otherwise(@Nullable Object value) {
        return Expression.call("case", followedBy(value));
    }

    /** Ends the CASE; rows that meet no condition are null. */
    public Expression end() {
        return Expression.call("case", branches);
    }

    private @Nullable Object[] followedBy(@Nullable Object... more) {
        @Nullable Object[] all = Arrays.copyOf(branches, branches.length + more.length);
        System.arraycopy(more, 0, all, branches.length, more.length);
        return all;
    }
}

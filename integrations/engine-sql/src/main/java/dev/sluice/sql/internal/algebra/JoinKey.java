package dev.sluice.sql.internal.algebra;

import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An equality between a value of each side of a join, on which it can hash. */
public record JoinKey(Scalar left, Scalar right, boolean nullsMatch) {
    /** The key that a condition is, or null. The left input has the symbols that pass {@code isLeft}. */
    public static @Nullable JoinKey of(Scalar condition, Predicate<Symbol> isLeft) {
        boolean nullsMatch = Scalars.isCall(condition, "is_not_distinct_from");
        if (!(nullsMatch || Scalars.isCall(condition, "eq")) || !Scalars.isDeterministic(condition)) {
            return null;
        }
        Scalar first = condition.arguments().get(0);
        Scalar second = condition.arguments().get(1);
        if (isOf(first, isLeft) && isOf(second, isLeft.negate())) {
            return new JoinKey(first, second, nullsMatch);
        }
        return isOf(second, isLeft) && isOf(first, isLeft.negate()) ? new JoinKey(second, first, nullsMatch) : null;
    }

    private static boolean isOf(Scalar value, Predicate<Symbol> side) {
        Set<Symbol> symbols = Scalars.symbols(value);
        return !symbols.isEmpty() && symbols.stream().allMatch(side);
    }
}

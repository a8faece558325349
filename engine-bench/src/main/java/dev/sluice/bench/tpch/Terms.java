package dev.sluice.bench.tpch;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.lit;

import dev.sluice.expression.Expression;
import java.time.LocalDate;

/** The expressions that several plans share. */
final class Terms {
    static final Expression DISCOUNTED_PRICE = col("l_extendedprice").times(lit(1).minus(col("l_discount")));

    private Terms() {}

    /** Whether a date lies in the period of so many months from {@code start}. */
    static Expression within(String column, LocalDate start, int months) {
        return col(column).ge(start).and(col(column).lt(start.plusMonths(months)));
    }
}

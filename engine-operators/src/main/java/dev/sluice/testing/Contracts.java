package dev.sluice.testing;

import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.UserAggregate;
import dev.sluice.internal.testing.AggregateContract;
import dev.sluice.internal.testing.OperatorContract;
import dev.sluice.internal.testing.TableContract;
import dev.sluice.task.TaskOptions;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Checks a table, an operator or an aggregate against its contract. A failure is an {@link AssertionError} that names the
 * rule, the mode in which it broke, and a remedy. Later releases may check more of the same contracts.
 *
 * <p>The checks compare disturbed runs with a plain one, so they do not know whether that one is right: say so with {@link
 * PlanAssert}. They make hundreds of runs, so give them tens of rows. A run has a deadline of 30 seconds, unless the
 * options set another.
 *
 * <p>Thread-safe. A check makes and closes its own engines, and waits for them. What it is given stays the caller's.
 */
public final class Contracts {
    private static final Duration DEADLINE = Duration.ofSeconds(30);

    private Contracts() {}

    /**
     * Checks that a table gives the same rows whatever the columns, filters, limit and drivers, and leaks nothing when it
     * is closed at any point or an allocation fails. Its rows must not change meanwhile. Filters are made of its own
     * values, so have nulls, repeats and extremes among them.
     */
    public static void checkTable(Table table) {
        checkTable(table, UnaryOperator.identity());
    }

    /** As {@link #checkTable(Table)}, with attributes or other options in every run. */
    public static void checkTable(Table table, UnaryOperator<TaskOptions.Builder> options) {
        new TableContract(table, withDeadline(options)).check();
    }

    /**
     * Checks that the operators of a plan keep the protocol, give the same rows whatever the batches and drivers, the
     * reservations refused and the spills forced, and leak nothing at a cancel or a failed allocation. The plan must have
     * one right answer, apart from the order of its rows.
     */
    public static void checkOperator(PlanBuilder plan) {
        checkOperator(plan, UnaryOperator.identity());
    }

    /** As {@link #checkOperator(PlanBuilder)}, with parameters or other options in every run. */
    public static void checkOperator(PlanBuilder plan, UnaryOperator<TaskOptions.Builder> options) {
        new OperatorContract(plan.build(), withDeadline(options)).check();
    }

    /**
     * Checks that an aggregate gives the same result whole, through its intermediate type, and split and merged in many
     * groupings and orders; and that it has a result for no rows. It is not for a function that depends on the rows' order.
     *
     * @param arguments a list of arguments for each row; at least two rows must have no null
     */
    public static void checkAggregate(UserAggregate<?> function, List<? extends List<?>> arguments) {
        new AggregateContract<>(function, arguments).check();
    }

    private static UnaryOperator<TaskOptions.Builder> withDeadline(UnaryOperator<TaskOptions.Builder> options) {
        return builder -> options.apply(builder.deadline(DEADLINE));
    }
}

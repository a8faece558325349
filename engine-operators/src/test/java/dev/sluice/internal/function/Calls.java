package dev.sluice.internal.function;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.expression.Expression;
import dev.sluice.internal.expression.Literals;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.internal.testing.RowComparison;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.time.ZoneId;
import java.util.List;
import java.util.function.UnaryOperator;

/** Checks an expression of one value: as a literal, which is folded, and as a column that also holds a null. */
public final class Calls {
    private final Type type;
    private final Object value;
    private final ZoneId zone;

    private Calls(Type type, Object value, ZoneId zone) {
        this.type = type;
        this.value = value;
        this.zone = zone;
    }

    public static Calls on(Object value) {
        return on(Literals.typeOf(value), value);
    }

    public static Calls on(Type type, Object value) {
        return new Calls(type, value, ZoneId.of("UTC"));
    }

    public Calls in(String timeZone) {
        return new Calls(type, value, ZoneId.of(timeZone));
    }

    /** Calls a function with the value and then {@code others}. */
    public Calls gives(Object expected, String function, Object... others) {
        return gives(expected, call(function, others));
    }

    public Calls gives(Object expected, UnaryOperator<Expression> expression) {
        List<List<Object>> rows = evaluate(expression);
        assertThat(RowComparison.difference(List.of(row(expected, expected)), rows.subList(0, 1), true))
                .as("%s of %s", expression.apply(col("x")), value)
                .isEmpty();
        return this;
    }

    public Calls fails(ErrorCode code, String function, Object... others) {
        return fails(code, call(function, others));
    }

    public Calls fails(ErrorCode code, UnaryOperator<Expression> expression) {
        assertThatThrownBy(() -> evaluate(expression)).hasMessageStartingWith(code.name());
        return this;
    }

    private static UnaryOperator<Expression> call(String function, Object... others) {
        return first -> {
            Object[] arguments = new Object[others.length + 1];
            arguments[0] = first;
            System.arraycopy(others, 0, arguments, 1, others.length);
            return Expression.call(function, arguments);
        };
    }

    private List<List<Object>> evaluate(UnaryOperator<Expression> expression) {
        PlanBuilder plan = PlanBuilder.values(RowType.of("x", type), List.of(row(value), row((Object) null)))
                .project(
                        expression.apply(col("x")).as("of column"),
                        expression.apply(Expression.literal(value, type)).as("of literal"));
        try (Engine engine = Engine.create()) {
            CheckedRun run = CheckedRun.of(
                    engine, plan.build(), TaskOptions.builder().timeZone(zone), new ProtocolChecker(), Task::toRows);
            if (run.failure() != null) {
                throw run.failure();
            }
            return run.rows();
        }
    }
}

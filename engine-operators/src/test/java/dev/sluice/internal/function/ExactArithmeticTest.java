package dev.sluice.internal.function;

import static dev.sluice.dsl.Expressions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExactArithmeticTest {
    private static final int ROWS = 40;

    private final Random random = new Random(20);

    @Test
    void randomDecimalsAgreeWithBigDecimal() {
        try (Engine engine = Engine.create()) {
            for (int round = 0; round < 300; round++) {
                Type left = randomType();
                Type right = randomType();
                RowType type = RowType.of("a", left, "b", right);
                int maxDigits = 1 + random.nextInt(Type.MAX_PRECISION);
                List<List<BigDecimal>> rows = Stream.generate(
                                () -> List.of(randomValue(left, maxDigits), randomValue(right, maxDigits)))
                        .limit(ROWS)
                        .filter(row -> row.get(1).signum() != 0)
                        .toList();
                int places = Math.max(10, Math.max(left.scale(), right.scale()));
                check(engine, type, rows, "plus", BigDecimal::add);
                check(engine, type, rows, "minus", BigDecimal::subtract);
                check(engine, type, rows, "modulo", BigDecimal::remainder);
                check(engine, type, rows, "divide", (a, b) -> a.divide(b, places, RoundingMode.HALF_UP));
                if (left.scale() + right.scale() <= Type.MAX_PRECISION) {
                    check(engine, type, rows, "times", BigDecimal::multiply);
                }
                assertThat(run(engine, type, rows, col("a").lt(col("b"))))
                        .isEqualTo(rows.stream()
                                .map(row -> List.of(row.get(0).compareTo(row.get(1)) < 0))
                                .toList());
            }
        }
    }

    /** Only a result past 38 digits may overflow: a narrower result type must hold every value. */
    private static void check(
            Engine engine, RowType type, List<List<BigDecimal>> rows, String name, BinaryOperator<BigDecimal> oracle) {
        Expression expression = Expression.call(name, col("a"), col("b"));
        int scale = PlanBuilder.values(type, List.of())
                .project(expression)
                .outputType()
                .type(0)
                .scale();
        List<List<BigDecimal>> fitting = new ArrayList<>();
        List<List<BigDecimal>> expected = new ArrayList<>();
        List<List<BigDecimal>> overflowing = new ArrayList<>();
        for (List<BigDecimal> row : rows) {
            BigDecimal result = oracle.apply(row.get(0), row.get(1)).setScale(scale);
            if (result.precision() <= Type.MAX_PRECISION) {
                fitting.add(row);
                expected.add(List.of(result));
            } else {
                overflowing.add(row);
            }
        }
        assertThat(run(engine, type, fitting, expression))
                .as("%s of %s", name, type)
                .isEqualTo(expected);
        if (!overflowing.isEmpty()) {
            assertThatThrownBy(() -> run(engine, type, overflowing.subList(0, 1), expression))
                    .hasMessageStartingWith("NUMERIC_OVERFLOW");
        }
    }

    private static List<?> run(Engine engine, RowType type, List<List<BigDecimal>> rows, Expression expression) {
        try (Task task = engine.newTask(
                PlanBuilder.values(type, rows).project(expression).build())) {
            return task.toRows();
        }
    }

    private Type randomType() {
        int precision = 1 + random.nextInt(Type.MAX_PRECISION);
        return Type.decimal(precision, random.nextInt(precision + 1));
    }

    private BigDecimal randomValue(Type type, int maxDigits) {
        BigInteger limit = BigInteger.TEN.pow(1 + random.nextInt(Math.min(maxDigits, type.precision())));
        BigInteger size =
                random.nextInt(5) == 0 ? limit.subtract(BigInteger.ONE) : new BigInteger(130, random).mod(limit);
        return new BigDecimal(random.nextBoolean() ? size : size.negate(), type.scale());
    }
}

package dev.sluice.internal.accumulate;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.error.ErrorCode.FUNCTION_FAILED;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.expression.Aggregate.call;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.expression.UserAggregate;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.IOException;
import java.util.List;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;

class UserAggregateTest {
    private static final List<String> BY_G = List.of("g");
    private static final Expression X = col("x");
    private static final PlanBuilder INPUT = values(
                    RowType.of("g", Type.INTEGER, "x", Type.INTEGER),
                    List.of(row(1, 3), row(1, 3), row(1, 4), row(1, null), row(2, null), row(3, 8)))
            .repartition("x");

    /** The product of the remainders of its values. */
    private record Product(int divisor, long stateBytes, LongFunction<Object> finish) implements UserAggregate<long[]> {
        Product(int divisor, long stateBytes) {
            this(divisor, stateBytes, product -> "=" + product);
        }

        @Override
        public String name() {
            return "product";
        }

        @Override
        public List<Type> argumentTypes() {
            return List.of(Type.INTEGER);
        }

        @Override
        public Type intermediateType() {
            return Type.BIGINT;
        }

        @Override
        public Type resultType() {
            return Type.VARCHAR;
        }

        @Override
        public long[] newState() {
            return new long[] {1};
        }

        @Override
        public void add(long[] state, List<Object> arguments) {
            state[0] *= (Integer) arguments.get(0) % divisor;
        }

        @Override
        public Object intermediate(long[] state) {
            return state[0];
        }

        @Override
        public void merge(long[] state, Object intermediate) {
            state[0] *= (Long) intermediate;
        }

        @Override
        public Object result(long[] state) {
            return finish.apply(state[0]);
        }

        @Override
        public long bytes(long[] state) {
            return stateBytes;
        }
    }

    @Test
    void itRunsWhereverABuiltInDoesAndSharesNoStateWithANamesake() {
        Aggregate whole = call(new Product(100, 24), X);
        Aggregate[] calls = {
            whole, call(new Product(5, 24), X).as("other"), whole.distinct(), whole.filter(X.gt(3)),
        };
        List<List<Object>> expected = List.of(
                row(1, "=36", "=36", "=12", "=4"), row(2, "=1", "=1", "=1", "=1"), row(3, "=8", "=3", "=8", "=8"));
        assertPlan(INPUT.aggregate(BY_G, calls)).returnsRows(expected);
        assertPlan(INPUT.partialAggregate(BY_G, calls).finalAggregate(BY_G, calls))
                .returnsRows(expected);
        assertPlan(INPUT.orderBy(asc("g")).streamingAggregate(BY_G, calls)).returnsRowsInOrder(expected);
    }

    @Test
    void theSizeThatItReportsCountsAgainstTheLimit() {
        assertPlan(INPUT.aggregate(BY_G, call(new Product(100, 64 << 20), X)))
                .withOptions(options -> options.memoryLimit(32 << 20))
                .fails(MEMORY_LIMIT, "product");
    }

    @Test
    void whatItThrowsFailsTheTaskUnderItsName() {
        assertPlan(INPUT.aggregate(BY_G, call(new Product(0, 24), X))).fails(FUNCTION_FAILED, "product");
    }

    @Test
    void soDoesACheckedExceptionThatItDoesNotDeclare() {
        Product broken = new Product(100, 24, product -> sneak(new IOException("disk on fire")));
        assertPlan(INPUT.aggregate(BY_G, call(broken, X))).fails(FUNCTION_FAILED, "product", "disk on fire");
    }

    @Test
    void soDoesAResultOfAnotherTypeThanItDeclared() {
        assertPlan(INPUT.aggregate(BY_G, call(new Product(100, 24, product -> product), X)))
                .fails(FUNCTION_FAILED, "product", "VARCHAR takes a java.lang.String, not a java.lang.Long");
    }

    @Test
    void argumentsMustHaveItsTypes() {
        assertThatThrownBy(() -> INPUT.aggregate(BY_G, call(new Product(1, 24), X.cast(Type.DOUBLE))))
                .hasMessageContaining("product takes [INTEGER], not [DOUBLE]");
    }

    @SuppressWarnings("unchecked")
    private static <E extends Exception> Object sneak(Exception thrown) throws E {
        throw (E) thrown;
    }
}

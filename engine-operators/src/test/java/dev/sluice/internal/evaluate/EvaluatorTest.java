package dev.sluice.internal.evaluate;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.internal.function.Binder;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.tree.Trees;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.DictionaryVector;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class EvaluatorTest {
    private static final RowType INPUT = RowType.of("x", Type.INTEGER);

    @Test
    void anUnusedDictionaryEntryRaisesNothingUntilARowUsesIt() {
        Term share = Binder.bind(Trees.of(lit(10).dividedBy(col("x"))), INPUT);
        try (Pool pool = Pool.standalone("test");
                Evaluator evaluator = new Evaluator(pool, INPUT, List.of(share));
                FlatVector first = Vectors.of(pool, Type.INTEGER, Arrays.asList(5, 0, null, 2));
                FlatVector second = Vectors.of(pool, Type.INTEGER, List.of(1, 0))) {
            assertThat(evaluate(evaluator, pool, first, 0, 0)).containsExactly(2, 2);
            assertThat(evaluate(evaluator, pool, first, 3, 2, 0)).containsExactly(5, null, 2);
            assertThat(evaluate(evaluator, pool, second, 0)).containsExactly(10);
            assertThatThrownBy(() -> evaluate(evaluator, pool, second, 0, 1))
                    .hasMessageStartingWith("DIVISION_BY_ZERO");
        }
    }

    @Test
    void aDictionaryEntryIsEvaluatedOnce() {
        List<Integer> batchSizes = new ArrayList<>();
        Term counted = Term.call("counted", Type.INTEGER, List.of(Term.column("x", Type.INTEGER)), call -> {
            batchSizes.add(call.count());
            System.arraycopy(call.argument(0).longs(), 0, call.result().longs(), 0, call.count());
        });
        try (Pool pool = Pool.standalone("test");
                Evaluator evaluator = new Evaluator(pool, INPUT, List.of(counted));
                FlatVector entries = Vectors.of(pool, Type.INTEGER, List.of(7, 8, 9))) {
            assertThat(evaluate(evaluator, pool, entries, 1, 0, 1, 0)).containsExactly(8, 7, 8, 7);
            assertThat(evaluate(evaluator, pool, entries, 0, 2, 2)).containsExactly(7, 9, 9);
            assertThat(evaluate(evaluator, pool, entries, 2, 1)).containsExactly(9, 8);
        }
        assertThat(batchSizes).containsExactly(2, 1);
    }

    @Test
    void aLongDecimalThatFitsStaysEightBytesWide() {
        Term product = Binder.bind(Trees.of(col("x").cast(Type.decimal(36, 2)).times(new BigDecimal("1.05"))), INPUT);
        try (Pool pool = Pool.standalone("test");
                Evaluator evaluator = new Evaluator(pool, INPUT, List.of(product));
                Block block = new Block(INPUT, new Vector[] {Vectors.of(pool, Type.INTEGER, List.of(3))}, 1)) {
            evaluator.begin(block);
            try (Vector result = evaluator.vector(0)) {
                assertThat(result.type()).isEqualTo(Type.decimal(38, 4));
                assertThat(((FixedVector) result).width()).isEqualTo(Long.BYTES);
            }
        }
    }

    private static List<@Nullable Object> evaluate(Evaluator evaluator, Pool pool, FlatVector entries, long... codes) {
        Vector column = new DictionaryVector(
                FixedVector.ofLongs(pool, Type.INTEGER, codes, null, codes.length), entries.retain());
        try (Block block = new Block(INPUT, new Vector[] {column}, codes.length)) {
            evaluator.begin(block);
            try (Vector result = evaluator.vector(0)) {
                List<@Nullable Object> values = new ArrayList<>();
                for (int row = 0; row < codes.length; row++) {
                    values.add(JavaValues.get(result, row));
                }
                return values;
            }
        }
    }
}

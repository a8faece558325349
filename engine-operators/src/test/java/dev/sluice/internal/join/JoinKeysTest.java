package dev.sluice.internal.join;

import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.memory.Hash;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class JoinKeysTest {
    @Test
    void nanJoinsNanAndEachZeroKeepsItsOwnSign() {
        double otherNan = Double.longBitsToDouble(0xFFF8000000000123L);
        PlanBuilder probe = column("p", Type.DOUBLE, 0.0, Double.NaN, 1.0, null);
        PlanBuilder build = column("b", Type.DOUBLE, -0.0, otherNan, 2.0, null);

        assertPlan(probe.join(build, "p", "b"))
                .satisfies(rows ->
                        assertThat(rows).containsExactlyInAnyOrder(row(0.0, -0.0), row(Double.NaN, Double.NaN)));
    }

    @Test
    void integersOfDifferentWidthsJoinByValue() {
        PlanBuilder narrow = column("n", Type.TINYINT, 1, -128, 127, 44);
        PlanBuilder wide = column("w", Type.BIGINT, 1, -128, 300, 1L << 40);

        assertPlan(narrow.join(wide, "n", "w")).returns(row(1, 1), row(-128, -128));
        assertPlan(wide.join(narrow, "w", "n")).returns(row(1, 1), row(-128, -128));
    }

    @Test
    void otherNumbersJoinByValueAndKeepTheirTypes() {
        PlanBuilder integers = column("i", Type.INTEGER, 1, 2, 250);
        PlanBuilder cents = column("c", Type.decimal(5, 2), new BigDecimal("1.00"), new BigDecimal("2.50"));
        PlanBuilder wide = column("w", Type.decimal(30, 2), new BigDecimal("2.50"), new BigDecimal("1e25"));
        PlanBuilder reals = column("r", Type.REAL, 2f, 2.5f);

        assertThat(integers.join(cents, "i", "c").outputType())
                .isEqualTo(RowType.of("i", Type.INTEGER, "c", Type.decimal(5, 2)));
        assertPlan(integers.join(cents, "i", "c")).returns(row(1, 1));
        assertPlan(cents.join(wide, "c", "w")).returns(row(2.5, 2.5));
        assertPlan(reals.join(integers, "r", "i")).returns(row(2, 2));
        assertPlan(column("d", Type.DOUBLE, 2.5, 3.0).join(reals, "d", "r")).returns(row(2.5, 2.5));
    }

    @Test
    void keysMaySpanEveryLong() {
        PlanBuilder probe = column("k", Type.BIGINT, Long.MIN_VALUE, Long.MIN_VALUE + 1, -1, 0, Long.MAX_VALUE, null);

        assertPlan(probe.join(column("k", Type.BIGINT, Long.MIN_VALUE, Long.MAX_VALUE), "k", "k"))
                .returns(row(Long.MIN_VALUE), row(Long.MAX_VALUE));
        assertPlan(probe.limit(9).join(column("k", Type.BIGINT, Long.MIN_VALUE + 1, Long.MAX_VALUE), "k", "k"))
                .returns(row(Long.MIN_VALUE + 1), row(Long.MAX_VALUE));
        assertPlan(probe.join(column("k", Type.BIGINT, Long.MAX_VALUE - 2, Long.MAX_VALUE), "k", "k"))
                .returns(row(Long.MAX_VALUE));
    }

    @Test
    void differentKeysWithOneHashDoNotJoin() {
        RowType type = RowType.of("x", Type.BIGINT, "y", Type.BIGINT);
        List<List<Object>> colliding = LongStream.range(1, 5)
                .mapToObj(x -> row(x << 40, -Hash.combine(0, x << 40) * 0x9E3779B97F4A7C15L))
                .toList();
        assertThat(colliding.stream().map(key -> Hash.combine(Hash.combine(0, (long) key.get(0)), (long) key.get(1))))
                .containsOnly(Hash.of(0));
        PlanBuilder build = new ListedTable(type, colliding.subList(0, 3)).scan();

        assertPlan(PlanBuilder.values(type, colliding).join(build, type.names(), type.names()))
                .returnsRows(colliding.subList(0, 3));
    }

    @Test
    void aDictionaryKeyJoinsByItsValues() {
        // The first join passes its one-page build side on as a dictionary, with a null and a repeated entry.
        PlanBuilder names = PlanBuilder.values(
                RowType.of("k", Type.BIGINT, "name", Type.VARCHAR),
                List.of(row(0, "p"), row(1, null), row(2, "p"), row(3, "q"), row(4, "r")));
        PlanBuilder encoded =
                column("k", Type.BIGINT, 0, 1, 2, 3, 4, 4, 3, 2, 1, 0).join(names, "k", "k");

        assertPlan(encoded.join(column("name", Type.VARCHAR, "p", "r", null), "name", "name")
                        .select("k"))
                .returns(row(0), row(0), row(2), row(2), row(4), row(4));
    }

    @Test
    void mistakesAreRefusedAtTheCall() {
        PlanBuilder numbers = column("k", Type.BIGINT, 1);
        PlanBuilder pairs = PlanBuilder.values(RowType.of("k", Type.BIGINT, "j", Type.BIGINT), List.of());

        assertThatThrownBy(() -> numbers.join(column("d", Type.DATE), "k", "d"))
                .hasMessageContainingAll("TYPE_MISMATCH", "\"k\"", "BIGINT", "\"d\"", "DATE");
        assertThatThrownBy(() -> numbers.join(pairs, "k", "j")).hasMessageContainingAll("DUPLICATE_COLUMN", "\"k\"");
        assertThatThrownBy(() -> numbers.join(pairs, "k", "z")).hasMessageContainingAll("UNKNOWN_COLUMN", "\"z\"");
        assertThatThrownBy(() -> numbers.join(pairs, List.of(), List.of())).hasMessageContaining("INVALID_ARGUMENT");
        assertThatThrownBy(() -> numbers.join(pairs, List.of("k"), List.of("k", "j")))
                .hasMessageContaining("INVALID_ARGUMENT");
    }

    private static PlanBuilder column(String name, Type type, Object... values) {
        return new ListedTable(
                        RowType.of(name, type),
                        Arrays.stream(values).map(value -> row(value)).toList())
                .scan();
    }
}

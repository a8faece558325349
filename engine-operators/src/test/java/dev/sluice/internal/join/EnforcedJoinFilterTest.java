package dev.sluice.internal.join;

import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.connector.ColumnFilter;
import dev.sluice.dsl.Join;
import dev.sluice.internal.join.JoinSpillTest.Spilling;
import dev.sluice.internal.join.match.JoinType;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.RowComparison;
import dev.sluice.internal.tuning.FastPath;
import dev.sluice.internal.tuning.Forced;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A table that leaves out every row that a join's filters reject gives the answer of one that is told of none. */
class EnforcedJoinFilterTest {
    private static final long[] PROBED = LongStream.range(0, 12).toArray();
    private static final long[] WITH_GAPS = {3, 4, 4, 7, 9};

    /** Keys that give each kind of filter. */
    @SuppressWarnings("ImmutableEnumChecker")
    private enum Keys {
        RANGE_ALONE(Type.BIGINT, n -> n, new long[] {3, 4, 5}, true, false),
        BITMAP_OF_SHORTS(Type.SMALLINT, n -> n * 8 - 50, WITH_GAPS, true, true),
        BITMAP_OF_INTS(Type.DATE, n -> LocalDate.ofEpochDay(n * 32 - 200), WITH_GAPS, true, true),
        BITMAP_OF_LONGS(Type.decimal(18, 2), n -> BigDecimal.valueOf((1L << 40) + n, 2), WITH_GAPS, true, true),
        BLOOM_OF_LONGS(Type.BIGINT, n -> (n - 5) << 40, WITH_GAPS, true, true),
        BLOOM_OF_DOUBLES(Type.DOUBLE, n -> n == 4 ? Double.NaN : n / 4.0, WITH_GAPS, false, true),
        BLOOM_OF_STRINGS(Type.VARCHAR, n -> "key".repeat((int) n), WITH_GAPS, false, true);

        final Type type;
        final LongFunction<Object> value;
        final long[] built;
        final boolean givesRange;
        final boolean givesSet;

        Keys(Type type, LongFunction<Object> value, long[] built, boolean givesRange, boolean givesSet) {
            this.type = type;
            this.value = value;
            this.built = built;
            this.givesRange = givesRange;
            this.givesSet = givesSet;
        }

        /** These keys, and a null. */
        ListedTable table(String column, long[] numbers) {
            List<List<Object>> rows = new ArrayList<>(List.of(row((Object) null)));
            LongStream.of(numbers).forEach(number -> rows.add(row(value.apply(number))));
            return new ListedTable(RowType.of(column, type), rows);
        }
    }

    private final Engine engine = Engine.create();

    @AfterEach
    void closeEngine() {
        engine.close();
    }

    @ParameterizedTest
    @EnumSource(JoinType.class)
    void filtersOfEveryKindAreAppliedAndChangeNoAnswer(JoinType type) {
        boolean filters = !type.givesUnmatchedProbeRows();
        for (Keys keys : Keys.values()) {
            ListedTable probe = keys.table("p", PROBED);
            Join join = JoinCase.of(type, keys.table("b", keys.built).scan()).on("p", "b");

            checkEveryMode(probe, join, keys + "", () -> {
                assertThat(probe.filtersSeen.stream().anyMatch(ColumnFilter.Range.class::isInstance))
                        .isEqualTo(filters && keys.givesRange);
                assertThat(probe.filtersSeen.stream().anyMatch(ColumnFilter.Membership.class::isInstance))
                        .isEqualTo(filters && keys.givesSet);
                assertThat(probe.rowsGiven.get())
                        .isEqualTo(
                                filters ? LongStream.of(keys.built).distinct().count() : PROBED.length + 1);
            });
        }
    }

    @ParameterizedTest
    @EnumSource(JoinType.class)
    void aNullThatMatchesIsNotFilteredOut(JoinType type) {
        ListedTable probe = Keys.BLOOM_OF_LONGS.table("p", PROBED);
        Join join = JoinCase.of(type, Keys.BLOOM_OF_LONGS.table("b", WITH_GAPS).scan());

        checkEveryMode(
                probe,
                join.onNullEqual("p", "b"),
                "null-equal",
                () -> assertThat(probe.rowsGiven).hasValue(PROBED.length + 1));
    }

    private void checkEveryMode(ListedTable probe, Join join, String what, Runnable checkTable) {
        PlanNode plan = probe.scan().join(join).build();
        List<List<Object>> unfiltered = run(plan, false, false, false).rowsOrThrow();
        assertThat(probe.filtersSeen).isEmpty();
        for (boolean parallel : new boolean[] {false, true}) {
            for (boolean spilled : new boolean[] {false, true}) {
                probe.filtersSeen.clear();
                probe.rowsGiven.set(0);

                CheckedRun run = run(plan, true, parallel, spilled);

                assertThat(RowComparison.difference(unfiltered, run.rowsOrThrow(), false))
                        .as("%s, parallel %s, spilled %s", what, parallel, spilled)
                        .isEmpty();
                assertThat(JoinSpillTest.count(run.stats(), "spillTables") > 0).isEqualTo(spilled);
                checkTable.run();
            }
        }
    }

    private CheckedRun run(PlanNode plan, boolean filtered, boolean parallel, boolean spilled) {
        return CheckedRun.of(
                engine,
                plan,
                TaskOptions.builder().attribute(Forced.class, Forced.of(FastPath.JOIN_FILTERS, filtered)),
                new Spilling(parallel ? 3 : 1, chance -> spilled),
                task -> parallel ? task.start(3).toRows() : task.toRows());
    }
}

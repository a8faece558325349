package dev.sluice.internal.join;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import dev.sluice.internal.join.table.TableKind;
import dev.sluice.internal.testing.EveryMode;
import dev.sluice.internal.testing.RowComparison;
import dev.sluice.task.TaskStats;
import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RandomJoinTest {
    private static final long SCATTER = 0x9E3779B97F4A7C15L;

    /** Keys made from numbers, different for different numbers, and the kind of table that they should get. */
    enum Keys {
        DENSE(TableKind.ARRAY, n -> row(n - 20), Type.INTEGER),
        DATES(TableKind.ARRAY, n -> row(LocalDate.ofEpochDay(n)), Type.DATE),
        SPACED(TableKind.RANKED_BITMAP, n -> row(n * 701 - 9_000), Type.BIGINT),
        SCATTERED(TableKind.WORD_HASH, n -> row(n * SCATTER), Type.BIGINT),
        DOUBLES(TableKind.WORD_HASH, n -> row((n - 20) / 8.0), Type.DOUBLE),
        DENSE_PAIRS(TableKind.ARRAY, n -> row(n % 7, n / 7), Type.TINYINT, Type.BIGINT),
        SPARSE_PAIRS(TableKind.WORD_HASH, n -> row(n % 7 * 1_000_003, n / 7 * 999_983), Type.INTEGER, Type.BIGINT),
        WIDE_PAIRS(TableKind.GENERAL_HASH, n -> row(n % 7 * SCATTER, n / 7 * SCATTER), Type.BIGINT, Type.BIGINT),
        STRINGS(TableKind.GENERAL_HASH, n -> row("é".repeat((int) n % 9) + n), Type.VARCHAR),
        MIXED(TableKind.GENERAL_HASH, n -> row("k" + n % 5, n / 5), Type.VARCHAR, Type.INTEGER),
        WIDE_DECIMALS(TableKind.GENERAL_HASH, n -> row(BigDecimal.valueOf(n).pow(15)), Type.decimal(38, 0)),
        INTERVALS(TableKind.GENERAL_HASH, n -> row(new Interval(1, 2, n)), Type.INTERVAL),
        LISTS(TableKind.GENERAL_HASH, n -> row(row(n, null)), Type.list(Type.BIGINT)),
        STRUCTS(TableKind.GENERAL_HASH, n -> row(Map.of("f", n)), Type.struct(RowType.of("f", Type.BIGINT)));

        final TableKind kind;

        @SuppressWarnings("ImmutableEnumChecker")
        final LongFunction<List<Object>> values;

        @SuppressWarnings("ImmutableEnumChecker")
        final List<Type> types;

        Keys(TableKind kind, LongFunction<List<Object>> values, Type... types) {
            this.kind = kind;
            this.values = values;
            this.types = List.of(types);
        }

        List<String> names(String side) {
            return IntStream.range(0, types.size()).mapToObj(key -> side + key).toList();
        }

        PlanBuilder scan(String side, List<List<Object>> rows) {
            return new ListedTable(RowType.of(names(side), types).and(side, Type.VARCHAR), rows).scan();
        }
    }

    @ParameterizedTest
    @EnumSource(Keys.class)
    void givesWhatNestedLoopsGive(Keys keys) {
        Random random = new Random(keys.name().hashCode());
        List<Long> distinct = new ArrayList<>(LongStream.range(5, 45).boxed().toList());
        Collections.shuffle(distinct, random);
        for (List<Long> numbers :
                List.of(distinct.subList(0, 25), random.longs(50, 5, 45).boxed().toList())) {
            List<List<Object>> build = rows(keys, numbers, random);
            List<List<Object>> probe =
                    rows(keys, random.longs(50, 0, 50).boxed().toList(), random);
            List<List<Object>> expected = nestedLoops(probe, build, keys.types.size());
            assertThat(expected).isNotEmpty();

            // A limit keeps the join's filters from the scan, so that the table sees keys which it does not have.
            PlanBuilder probeSide = keys.scan("p", probe);
            PlanBuilder plan = (numbers.size() == 25 ? probeSide.limit(probe.size()) : probeSide)
                    .join(keys.scan("b", build), keys.names("p"), keys.names("b"));
            EveryMode.of(plan).eachRun(run -> {
                assertThat(run.failure()).isNull();
                assertThat(RowComparison.difference(expected, run.rows(), false))
                        .isEmpty();
                assertThat(counters(run.stats())).containsAnyOf(keys.kind.label(), "spillTables");
            });
        }
    }

    @ParameterizedTest
    @EnumSource(TableKind.class)
    void aTableOfManyPagesAndPartitionsLosesNoRow(TableKind kind) {
        long step = kind == TableKind.ARRAY ? 1 : kind == TableKind.RANKED_BITMAP ? 100 : 1L << 40;
        Expression key = col("n").modulo(30_000).times(step);
        Expression typedKey = kind == TableKind.GENERAL_HASH ? key.cast(Type.decimal(30, 0)) : key;
        PlanBuilder build = ListedTable.multiples("n", 35_000, 1).scan().project(typedKey.as("k"), col("n").as("b"));
        PlanBuilder probe = ListedTable.multiples("n", 3_000, 7).scan().project(typedKey.as("k"));
        long[] matched = LongStream.range(0, 35_000)
                .filter(n -> n % 30_000 % 7 == 0 && n % 30_000 < 21_000)
                .toArray();
        List<List<Object>> expected =
                List.of(row(matched.length, LongStream.of(matched).sum()));

        EveryMode.of(probe.join(build, "k", "k")
                        .aggregate(List.of(), count().as("n"), sum(col("b")).as("b")))
                .onLargeInput()
                .eachRun(run -> {
                    assertThat(run.failure()).isNull();
                    assertThat(RowComparison.difference(expected, run.rows(), false))
                            .isEmpty();
                    assertThat(counters(run.stats())).containsAnyOf(kind.label(), "spillTables");
                });
    }

    private static List<String> counters(TaskStats stats) {
        return stats.nodes().stream()
                .flatMap(node -> node.operators().stream())
                .flatMap(operator -> operator.counters().keySet().stream())
                .toList();
    }

    /** The keys for each number and then a payload, any of which may be null. */
    private static List<List<Object>> rows(Keys keys, List<Long> numbers, Random random) {
        List<List<Object>> rows = new ArrayList<>();
        for (long number : numbers) {
            List<Object> row = new ArrayList<>(keys.values.apply(number));
            row.add("row " + rows.size());
            row.replaceAll(value -> random.nextInt(10) == 0 ? null : value);
            rows.add(row);
        }
        return rows;
    }

    private static List<List<Object>> nestedLoops(List<List<Object>> probe, List<List<Object>> build, int keys) {
        List<List<Object>> joined = new ArrayList<>();
        for (List<Object> left : probe) {
            for (List<Object> right : build) {
                if (!left.subList(0, keys).contains(null)
                        && left.subList(0, keys).equals(right.subList(0, keys))) {
                    joined.add(Stream.concat(left.stream(), right.stream()).toList());
                }
            }
        }
        return joined;
    }
}

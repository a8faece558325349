package dev.sluice.internal.window;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.cumeDist;
import static dev.sluice.dsl.Expressions.denseRank;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.firstValue;
import static dev.sluice.dsl.Expressions.lag;
import static dev.sluice.dsl.Expressions.lastValue;
import static dev.sluice.dsl.Expressions.lead;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.max;
import static dev.sluice.dsl.Expressions.nthValue;
import static dev.sluice.dsl.Expressions.ntile;
import static dev.sluice.dsl.Expressions.over;
import static dev.sluice.dsl.Expressions.percentRank;
import static dev.sluice.dsl.Expressions.rank;
import static dev.sluice.dsl.Expressions.rowNumber;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.expression.WindowFrame.currentRow;
import static dev.sluice.expression.WindowFrame.following;
import static dev.sluice.expression.WindowFrame.preceding;
import static dev.sluice.expression.WindowFrame.range;
import static dev.sluice.expression.WindowFrame.rows;
import static dev.sluice.expression.WindowFrame.unboundedFollowing;
import static dev.sluice.expression.WindowFrame.unboundedPreceding;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.expression.SortKey;
import dev.sluice.expression.WindowFrame;
import dev.sluice.expression.WindowFrame.Bound;
import dev.sluice.expression.WindowFunction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RandomWindowTest {
    private static final List<SortKey> KEYS = List.of(
            asc("key"), desc("key"), asc("key").nullsFirst(), desc("key").nullsLast());
    private static final Expression VALUE = col("value");

    static List<WindowFrame> frames() {
        List<WindowFrame> frames = new ArrayList<>();
        List<Bound> starts = List.of(unboundedPreceding(), preceding(19), currentRow(), following(2));
        List<Bound> ends = List.of(preceding(3), currentRow(), following(21), unboundedFollowing());
        for (Bound start : starts) {
            for (Bound end : ends) {
                if (start.kind().compareTo(end.kind()) <= 0) {
                    frames.addAll(List.of(rows(start, end), range(start, end)));
                }
            }
        }
        frames.add(rows(preceding(1), preceding(4)));
        frames.add(range(preceding(Long.MAX_VALUE), following(Long.MAX_VALUE)));
        return frames;
    }

    @ParameterizedTest
    @MethodSource("frames")
    void functionsOfAFrameFollowTheirDefinitions(WindowFrame frame) {
        Random random = new Random(frame.toString().hashCode());
        List<List<Object>> input = NaiveWindow.randomRows(random, 90);
        SortKey key = KEYS.get(random.nextInt(KEYS.size()));
        int batchRows = List.of(3, 8, 1024).get(random.nextInt(3));
        boolean partitioned = random.nextInt(4) > 0;
        Map<WindowFunction, Function<List<Long>, Object>> functions = frameFunctions(frame.countsRows());

        List<List<Object>> expected = new ArrayList<>();
        for (NaiveWindow part : NaiveWindow.of(input, key, partitioned)) {
            for (int row = 0; row < part.rows().size(); row++) {
                List<Object> result = new ArrayList<>(part.rows().get(row));
                List<Long> values = part.frame(row, frame);
                functions.values().forEach(definition -> result.add(definition.apply(values)));
                expected.add(result);
            }
        }
        assertPlan(spread(input)
                        .window(
                                partitioned ? List.of("part") : List.of(),
                                frame.countsRows() ? List.of(key, asc("id")) : List.of(key),
                                functions.keySet().stream()
                                        .map(function -> function.over(frame))
                                        .toList()))
                .onLargeInput()
                .withOptions(options -> options.batchRows(batchRows))
                .returnsRows(expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void ranksAndNeighboursFollowTheirDefinitions(int seed) {
        List<List<Object>> input = NaiveWindow.randomRows(new Random(seed), 90);
        SortKey key = KEYS.get(seed);
        List<List<Object>> expected = new ArrayList<>();
        for (NaiveWindow part : NaiveWindow.of(input, key, true)) {
            int size = part.rows().size();
            List<Integer> buckets = IntStream.range(0, size)
                    .map(row -> row % 4 + 1)
                    .sorted()
                    .boxed()
                    .toList();
            for (int row = 0; row < size; row++) {
                int before = part.before(row).size();
                List<Object> result = new ArrayList<>(part.rows().get(row));
                result.addAll(List.of(before + 1, Set.copyOf(part.before(row)).size() + 1));
                result.add(size == 1 ? 0 : before / (size - 1.0));
                result.add((double) part.frame(row, WindowFrame.DEFAULT).size() / size);
                result.addAll(List.of(row + 1, buckets.get(row)));
                result.add(row == 0 ? null : part.value(row - 1));
                result.add(
                        row + 3 < size
                                ? part.value(row + 3)
                                : part.rows().get(row).get(0));
                expected.add(result);
            }
        }
        List<String> keys = List.of("part");
        assertPlan(spread(input)
                        .window(keys, List.of(key), rank(), denseRank(), percentRank(), cumeDist())
                        .window(
                                keys,
                                List.of(key, asc("id")),
                                rowNumber(),
                                ntile(4),
                                lag(VALUE),
                                lead(VALUE, 3, col("id"))))
                .returnsRows(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"row_number", "rank", "dense_rank"})
    void aTopNKeepsTheRowsWhoseNumberIsLowEnough(String ranking) {
        List<List<Object>> input = NaiveWindow.randomRows(new Random(ranking.length()), 200);
        boolean breaksTies = ranking.equals("row_number");
        List<List<Object>> expected = new ArrayList<>();
        for (NaiveWindow part : NaiveWindow.of(input, desc("key"), true)) {
            for (int row = 0; row < part.rows().size(); row++) {
                List<BigInteger> before = part.before(row);
                int number = 1
                        + (breaksTies
                                ? row
                                : ranking.equals("rank")
                                        ? before.size()
                                        : Set.copyOf(before).size());
                if (number <= 3) {
                    expected.add(row(part.rows().get(row).get(0), number));
                }
            }
        }
        List<SortKey> order = breaksTies ? List.of(desc("key"), asc("id")) : List.of(desc("key"));
        assertPlan(spread(input)
                        .topNPerGroup(
                                List.of("part"),
                                order,
                                3,
                                WindowFunction.call(ranking).as("number"))
                        .select("id", "number"))
                .returnsRows(expected);
    }

    /** Those that see the order of peers are only for an order that leaves none. */
    private static Map<WindowFunction, Function<List<Long>, Object>> frameFunctions(boolean withoutPeers) {
        Map<WindowFunction, Function<List<Long>, Object>> functions = new LinkedHashMap<>();
        functions.put(over(count()), List::size);
        functions.put(over(sum(VALUE)), sorted(values -> Arrays.stream(values).sum()));
        functions.put(over(max(VALUE)), sorted(values -> values[values.length - 1]));
        functions.put(
                over(count(VALUE).filter(VALUE.gt(0))),
                values -> values.stream()
                        .filter(value -> value != null && value > 0)
                        .count());
        functions.put(
                over(Aggregate.call("median", VALUE)),
                sorted(values -> (values[values.length / 2] + values[(values.length - 1) / 2]) / 2.0));
        functions.put(over(Aggregate.call("percentile_disc", VALUE, lit(0.25)).filter(VALUE.gt(0))), values -> {
            List<Long> positive = values.stream()
                    .filter(value -> value != null && value > 0)
                    .sorted()
                    .toList();
            return at(positive, (positive.size() + 3) / 4 - 1);
        });
        if (withoutPeers) {
            functions.put(over(Aggregate.call("array_agg", VALUE)), values -> values.isEmpty() ? null : values);
            functions.put(firstValue(VALUE), values -> at(values, 0));
            functions.put(lastValue(VALUE), values -> at(values, values.size() - 1));
            functions.put(nthValue(VALUE, 3), values -> at(values, 2));
        }
        return functions;
    }

    private static Function<List<Long>, Object> sorted(Function<long[], Object> ofPresent) {
        return values -> {
            long[] present = values.stream()
                    .filter(Objects::nonNull)
                    .mapToLong(value -> value)
                    .sorted()
                    .toArray();
            return present.length == 0 ? null : ofPresent.apply(present);
        };
    }

    private static Long at(List<Long> values, int index) {
        return index >= 0 && index < values.size() ? values.get(index) : null;
    }

    private static PlanBuilder spread(List<List<Object>> rows) {
        return PlanBuilder.values(NaiveWindow.TYPE, rows).repartition("id");
    }
}

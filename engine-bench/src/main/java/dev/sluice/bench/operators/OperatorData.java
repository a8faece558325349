package dev.sluice.bench.operators;

import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.DATE;
import static dev.sluice.type.Type.DOUBLE;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;
import static java.util.stream.Collectors.joining;

import dev.sluice.bench.data.DataSet;
import dev.sluice.bench.data.DataSetWriter;
import dev.sluice.bench.data.GeneratedTable;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Generates the operator suite's tables. A column depends only on its name and the row count. Runs in a JVM of its own. */
public final class OperatorData {
    private static final int NULL_EVERY = 100;
    private static final int ROWS_PER_REPEATED_KEY = 4;

    /** A prime above any row count, so that multiplying by it permutes the rows. */
    private static final long SHUFFLE = 2_654_435_761L;

    private static final List<String> WORDS = List.of(("amber bridge candle desert engine forest garden harbor island"
                    + " jungle kettle lantern meadow needle orchard pebble quarry river stone tunnel valley willow"
                    + " of the and in by near under over")
            .split(" "));

    private interface Values {
        @Nullable
        Object at(int row, SplittableRandom random);
    }

    private record Column(String name, Type type, Values values) {}

    private OperatorData() {}

    /** The tables for a row count, from the cache if they are there. */
    static DataSet dataSet(int rows) throws IOException, InterruptedException {
        DataSet data = DataSet.cached("operators-" + rows);
        data.generateIfAbsent(OperatorData.class, Integer.toString(rows));
        return data;
    }

    /** Takes the folder to write and the row count. */
    public static void main(String[] arguments) throws IOException, SQLException {
        int rows = Integer.parseInt(arguments[1]);
        int small = rows / 1000;
        int large = rows / 4;
        DataSetWriter.write(
                new DataSet(Path.of(arguments[0])),
                List.of(
                        integers(rows),
                        strings(rows),
                        triples(rows),
                        probes(rows, small, large),
                        build("small_unique", small, 1),
                        build("small_repeated", small, ROWS_PER_REPEATED_KEY),
                        build("large_unique", large, 1),
                        build("large_repeated", large, ROWS_PER_REPEATED_KEY),
                        measures(rows)));
    }

    private static GeneratedTable integers(int rows) {
        return table(
                "integers",
                rows,
                withNulls("few", INTEGER, (row, random) -> random.nextInt(100)),
                withNulls("many", INTEGER, (row, random) -> random.nextInt(100_000)),
                withNulls("all_different", BIGINT, (row, random) -> sparse(row)),
                withNulls("skewed", BIGINT, (row, random) -> sparse(zipf(rows, random))),
                amount("amount"));
    }

    private static GeneratedTable strings(int rows) {
        return table(
                "strings",
                rows,
                withNulls("few", VARCHAR, (row, random) -> name(random.nextInt(100))),
                withNulls("many", VARCHAR, (row, random) -> name(random.nextInt(100_000))),
                withNulls("all_different", VARCHAR, (row, random) -> name(row)),
                withNulls("skewed", VARCHAR, (row, random) -> name(zipf(rows, random))),
                amount("amount"));
    }

    private static GeneratedTable triples(int rows) {
        return table(
                "triples",
                rows,
                Stream.of(
                                triple("few", row -> Math.floorMod(sparse(row), 100), 5),
                                triple("many", row -> Math.floorMod(sparse(row), 100_000), 50),
                                triple("all_different", row -> shuffled(row, rows), 200),
                                Stream.of(amount("amount")))
                        .flatMap(columns -> columns)
                        .toArray(Column[]::new));
    }

    /** Three columns that are the digits of a group's number. Each has null in place of its zero. */
    private static Stream<Column> triple(String prefix, IntUnaryOperator group, int base) {
        return Stream.of(
                new Column(prefix + "_number", INTEGER, (row, random) -> {
                    int digit = group.applyAsInt(row) / base / base;
                    return digit == 0 ? null : digit;
                }),
                new Column(prefix + "_name", VARCHAR, (row, random) -> {
                    int digit = group.applyAsInt(row) / base % base;
                    return digit == 0 ? null : name(digit);
                }),
                new Column(prefix + "_day", DATE, (row, random) -> {
                    int digit = group.applyAsInt(row) % base;
                    return digit == 0 ? null : LocalDate.ofEpochDay(20_000 + digit);
                }));
    }

    /** Half of the keys are in the unique build side of their size. */
    private static GeneratedTable probes(int rows, int small, int large) {
        return table(
                "probes",
                rows,
                withNulls("small_id", BIGINT, (row, random) -> sparse(random.nextInt(2 * small))),
                withNulls("large_id", BIGINT, (row, random) -> sparse(random.nextInt(2 * large))),
                withNulls("small_name", VARCHAR, (row, random) -> name(random.nextInt(2 * small))),
                withNulls("large_name", VARCHAR, (row, random) -> name(random.nextInt(2 * large))),
                amount("amount"));
    }

    private static GeneratedTable build(String name, int rows, int rowsPerKey) {
        return table(
                name,
                rows,
                withNulls("id", BIGINT, (row, random) -> sparse(shuffled(row, rows) / rowsPerKey)),
                withNulls("name", VARCHAR, (row, random) -> name(shuffled(row, rows) / rowsPerKey)),
                amount("weight"));
    }

    private static GeneratedTable measures(int rows) {
        return table(
                "measures",
                rows,
                withNulls("note", VARCHAR, (row, random) -> sentence(random)),
                withNulls("x", DOUBLE, (row, random) -> random.nextDouble(1000)),
                withNulls("y", DOUBLE, (row, random) -> random.nextDouble(1000)),
                withNulls("z", DOUBLE, (row, random) -> random.nextDouble()));
    }

    private static Column amount(String name) {
        return withNulls(name, INTEGER, (row, random) -> random.nextInt(10_000));
    }

    private static Column withNulls(String name, Type type, Values values) {
        return new Column(name, type, (row, random) -> random.nextInt(NULL_EVERY) == 0 ? null : values.at(row, random));
    }

    private static GeneratedTable table(String name, int rows, Column... columns) {
        RowType type = RowType.of(
                Stream.of(columns).map(Column::name).toList(),
                Stream.of(columns).map(Column::type).toList());
        return new GeneratedTable(name, type, () -> {
            List<SplittableRandom> randoms = Stream.of(columns)
                    .map(column -> new SplittableRandom((name + column.name()).hashCode()))
                    .toList();
            return IntStream.range(0, rows)
                    .mapToObj(row -> row(row, columns, randoms))
                    .iterator();
        });
    }

    private static List<@Nullable Object> row(int row, Column[] columns, List<SplittableRandom> randoms) {
        List<@Nullable Object> values = new ArrayList<>(columns.length);
        for (int column = 0; column < columns.length; column++) {
            values.add(columns[column].values().at(row, randoms.get(column)));
        }
        return values;
    }

    private static int shuffled(int row, int rows) {
        return (int) (row * SHUFFLE % rows);
    }

    /** A number below the bound, with the chance of k falling as 1/k. */
    private static int zipf(int bound, SplittableRandom random) {
        return (int) Math.pow(bound, random.nextDouble());
    }

    /** A random 64-bit key that no other id has. */
    private static long sparse(int id) {
        return new SplittableRandom(id).nextLong();
    }

    /** Up to 18 characters that start at random and that no other id has. */
    private static String name(int id) {
        long bits = sparse(id);
        return Long.toString(bits >>> (4 + (bits & 31)), Character.MAX_RADIX)
                + '-'
                + Integer.toString(id, Character.MAX_RADIX);
    }

    private static String sentence(SplittableRandom random) {
        return random.ints(random.nextInt(3, 9), 0, WORDS.size())
                        .mapToObj(WORDS::get)
                        .collect(joining(" "))
                + ' '
                + random.nextInt(100_000);
    }
}

package dev.sluice.stress.fuzz.data;

import static java.util.stream.Collectors.joining;

import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a table, which both engines load. Immutable. */
public record Dataset(String name, RowType type, List<List<@Nullable Object>> rows) {
    /** Draws a table whose columns are named after it. The first is an integer, so any two tables can join. */
    public static Dataset random(String name, int rowCount, Choices choices) {
        RandomValues values = new RandomValues(choices);
        RowType type = RowType.EMPTY;
        List<List<@Nullable Object>> columns = new ArrayList<>();
        for (int left = choices.between(4, 9); left > 0; left--) {
            Type column = columns.isEmpty() ? choices.pick(RandomValues.INTEGERS) : values.type();
            type = type.and(name + "_" + columns.size(), column);
            columns.add(column(column, rowCount, choices));
        }
        List<List<@Nullable Object>> rows = IntStream.range(0, rowCount)
                .mapToObj(row -> columns.stream()
                        .<@Nullable Object>map(column -> column.get(row))
                        .toList())
                .toList();
        return new Dataset(name, type, rows);
    }

    public Dataset withRows(List<List<@Nullable Object>> newRows) {
        return new Dataset(name, type, newRows);
    }

    public Dataset without(String column) {
        List<String> kept =
                type.names().stream().filter(other -> !other.equals(column)).toList();
        List<List<@Nullable Object>> narrower = rows.stream()
                .map(row -> kept.stream()
                        .<@Nullable Object>map(other -> row.get(type.indexOf(other)))
                        .toList())
                .toList();
        return new Dataset(name, type.select(kept), narrower);
    }

    /** A row as the tuple of an INSERT. */
    public static String tuple(List<@Nullable Object> row, RowType type) {
        return IntStream.range(0, row.size())
                .mapToObj(column -> Sql.quoted(row.get(column), type.type(column)))
                .collect(joining(", ", "(", ")"));
    }

    /** The statements that make this table. */
    @Override
    public String toString() {
        String create = "CREATE TABLE " + name + " (" + Sql.columns(type) + ");";
        return rows.isEmpty()
                ? create
                : rows.stream()
                        .map(row -> tuple(row, type))
                        .collect(joining(",\n  ", create + "\nINSERT INTO " + name + " VALUES\n  ", ";"));
    }

    private static List<@Nullable Object> column(Type type, int rowCount, Choices choices) {
        RandomValues values = new RandomValues(choices);
        RandomValues.Spread spread = values.spread();
        int nullPercent = choices.oneIn(50) ? 100 : choices.pick(List.of(0, 0, 5, 10, 20, 40));
        int repeatPercent = choices.pick(List.of(0, 0, 30, 80));
        List<@Nullable Object> column = new ArrayList<>();
        for (int row = 0; row < rowCount; row++) {
            if (row > 0 && choices.below(100) < repeatPercent) {
                column.add(column.get(choices.oneIn(2) ? row - 1 : choices.skewedBelow(row)));
            } else {
                column.add(choices.below(100) < nullPercent ? null : values.value(type, spread));
            }
        }
        return column;
    }
}

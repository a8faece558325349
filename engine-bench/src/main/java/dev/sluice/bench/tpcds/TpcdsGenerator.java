package dev.sluice.bench.tpcds;

import dev.sluice.bench.data.DataSet;
import dev.sluice.bench.data.DataSetWriter;
import dev.sluice.bench.data.GeneratedTable;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import io.trino.tpcds.Results;
import io.trino.tpcds.Scaling;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Generates the 24 tables, with money as DECIMAL and text without padding. Runs in a JVM of its own.
 *
 * <p>The table of demographics has two million rows at any scale, which would be most of a small data set. Below scale 1 it
 * is cut in proportion, and the keys that refer to it wrap around.
 */
public final class TpcdsGenerator {
    private TpcdsGenerator() {}

    /** The tables at a scale factor, from the cache if they are there. */
    public static DataSet dataSet(BigDecimal scale) throws IOException, InterruptedException {
        String factor = scale.stripTrailingZeros().toPlainString();
        DataSet data = DataSet.cached("tpcds-" + factor);
        data.generateIfAbsent(TpcdsGenerator.class, factor);
        return data;
    }

    /** Takes the folder to write and the scale factor. */
    public static void main(String[] arguments) throws IOException, SQLException {
        Session session = Session.getDefaultSession().withScale(Double.parseDouble(arguments[1]));
        DataSetWriter.write(
                new DataSet(Path.of(arguments[0])),
                Table.getBaseTables().stream()
                        .filter(table -> table != Table.DBGEN_VERSION)
                        .map(table -> generate(table, session.withTable(table)))
                        .toList());
    }

    private static GeneratedTable generate(Table table, Session session) {
        List<Column> columns = List.of(table.getColumns());
        RowType type = RowType.of(
                columns.stream().map(TpcdsGenerator::name).toList(),
                columns.stream().map(column -> type(column.getType())).toList());
        Scaling scaling = session.getScaling();
        long demographics =
                Math.round(Math.min(1, scaling.getScale()) * (double) scaling.getRowCount(Table.CUSTOMER_DEMOGRAPHICS));
        return new GeneratedTable(
                table.getName(),
                type,
                () -> StreamSupport.stream(
                                Results.constructResults(table, session).spliterator(), false)
                        .limit(table == Table.CUSTOMER_DEMOGRAPHICS ? demographics : Long.MAX_VALUE)
                        .map(rows -> row(columns, type, rows.get(0), demographics))
                        .iterator());
    }

    /** The query texts follow an older edition of the schema than the generator, in which one name was shorter. */
    private static String name(Column column) {
        return column.getName().replace("_review_date_sk", "_review_date");
    }

    private static Type type(ColumnType type) {
        return switch (type.getBase()) {
            case IDENTIFIER -> Type.BIGINT;
            case INTEGER -> Type.INTEGER;
            case DECIMAL ->
                Type.decimal(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
            case DATE -> Type.DATE;
            case CHAR, VARCHAR, TIME -> Type.VARCHAR;
        };
    }

    private static List<@Nullable Object> row(
            List<Column> columns, RowType type, List<@Nullable String> texts, long demographics) {
        List<@Nullable Object> row = new ArrayList<>(columns.size());
        for (int column = 0; column < columns.size(); column++) {
            String text = texts.get(columns.get(column).getPosition());
            Object value = text == null ? null : value(text, type.type(column));
            row.add(
                    value instanceof Long key && type.name(column).endsWith("_cdemo_sk")
                            ? Long.valueOf((key - 1) % demographics + 1)
                            : value);
        }
        return row;
    }

    private static Object value(String text, Type type) {
        return switch (type.kind()) {
            case BIGINT -> Long.valueOf(text);
            case INTEGER -> Integer.valueOf(text);
            case DECIMAL -> new BigDecimal(text).setScale(type.scale());
            case DATE -> LocalDate.parse(text);
            default -> text;
        };
    }
}

package dev.sluice.bench.tpch;

import dev.sluice.bench.data.DataSet;
import dev.sluice.bench.data.DataSetWriter;
import dev.sluice.bench.data.GeneratedTable;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.StreamSupport;

/** Generates the eight tables, with money and quantities as DECIMAL(15,2). Runs in a JVM of its own. */
public final class TpchGenerator {
    private TpchGenerator() {}

    /** The tables at a scale factor, from the cache if they are there. */
    public static DataSet dataSet(BigDecimal scale) throws IOException, InterruptedException {
        String factor = scale.stripTrailingZeros().toPlainString();
        DataSet data = DataSet.cached("tpch-" + factor);
        data.generateIfAbsent(TpchGenerator.class, factor);
        return data;
    }

    /** Takes the folder to write and the scale factor. */
    public static void main(String[] arguments) throws IOException, SQLException {
        double scale = Double.parseDouble(arguments[1]);
        DataSetWriter.write(
                new DataSet(Path.of(arguments[0])),
                TpchTable.getTables().stream()
                        .map(table -> generate(table, scale))
                        .toList());
    }

    private static RowType rowType(TpchTable<?> table) {
        return RowType.of(
                table.getColumns().stream().map(TpchColumn::getColumnName).toList(),
                table.getColumns().stream().map(TpchGenerator::type).toList());
    }

    private static <E extends TpchEntity> GeneratedTable generate(TpchTable<E> table, double scale) {
        List<TpchColumn<E>> columns = table.getColumns();
        return new GeneratedTable(
                table.getTableName(),
                rowType(table),
                () -> StreamSupport.stream(table.createGenerator(scale, 1, 1).spliterator(), false)
                        .map(entity -> columns.stream()
                                .map(column -> value(column, entity))
                                .toList())
                        .iterator());
    }

    private static Type type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> Type.BIGINT;
            case INTEGER -> Type.INTEGER;
            case DOUBLE -> Type.decimal(15, 2);
            case DATE -> Type.DATE;
            case VARCHAR -> Type.VARCHAR;
        };
    }

    private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> column.getIdentifier(entity);
            case INTEGER -> column.getInteger(entity);
            case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2);
            case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
            case VARCHAR -> column.getString(entity);
        };
    }
}

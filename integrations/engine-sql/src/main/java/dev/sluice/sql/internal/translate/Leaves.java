package dev.sluice.sql.internal.translate;

import static dev.sluice.error.ErrorCode.INVALID_PLAN;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.connector.Table;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.internal.algebra.EngineTypes;
import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.interpreter.Bindables;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Translates the relations that have no input. */
final class Leaves {
    private Leaves() {}

    static Rows scan(TableScan scan, @Nullable Table table, RelationTranslator query) {
        String name = String.join(".", scan.getTable().getQualifiedName());
        if (table == null) {
            throw new SluiceException(INVALID_PLAN, "no Sluice table was given for " + name);
        }
        Refusal.when(
                scan instanceof Bindables.BindableTableScan bindable && !bindable.filters.isEmpty(),
                "a BindableTableScan with filters");
        RowType stored = table.rowType();
        List<Symbol> outputs = IntStream.range(0, stored.size())
                .mapToObj(i -> query.symbol(stored.name(i), stored.type(i)))
                .toList();
        List<Symbol> columns = new ArrayList<>();
        for (RelDataTypeField field : scan.getRowType().getFieldList()) {
            Symbol column = outputs.get(indexOf(field.getName(), stored));
            RelDataType paired =
                    Types.toCalcite(column.type(), scan.getCluster().getTypeFactory());
            if (!isAlike(field.getType(), paired)) {
                throw new SluiceException(
                        TYPE_MISMATCH,
                        "column \"" + field.getName() + "\" of " + name + " is " + field.getType() + " in Calcite, and "
                                + column.type() + " in the table");
            }
            columns.add(column);
        }
        return new Rows(new Relation.Scan(table, outputs), columns);
    }

    static Rows values(Values values, RelationTranslator query) {
        List<Symbol> outputs = new ArrayList<>();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        values.getTuples().forEach(tuple -> rows.add(new ArrayList<>()));
        for (RelDataTypeField field : values.getRowType().getFieldList()) {
            List<Scalar.Literal> cells = values.getTuples().stream()
                    .map(tuple -> Literals.of(tuple.get(field.getIndex())))
                    .toList();
            Type type = EngineTypes.common(Stream.concat(
                            Stream.of(Types.toEngine(field.getType())),
                            cells.stream().filter(cell -> cell.value() != null).map(Scalar::type))
                    .distinct()
                    .toList());
            outputs.add(query.symbol(field.getName(), type));
            for (int row = 0; row < rows.size(); row++) {
                rows.get(row).add(Literals.widen(cells.get(row), type));
            }
        }
        return new Rows(new Relation.Values(outputs, rows), outputs);
    }

    /** A Calcite schema often has its names in upper case. */
    private static int indexOf(String name, RowType stored) {
        if (stored.contains(name)) {
            return stored.indexOf(name);
        }
        List<String> alike =
                stored.names().stream().filter(name::equalsIgnoreCase).toList();
        return stored.indexOf(alike.size() == 1 ? alike.get(0) : name);
    }

    private static boolean isAlike(RelDataType declared, RelDataType stored) {
        return declared.getSqlTypeName() == SqlTypeName.ANY
                || declared.getSqlTypeName().getFamily()
                        == stored.getSqlTypeName().getFamily()
                || (SqlTypeUtil.isInterval(declared) && SqlTypeUtil.isInterval(stored));
    }
}

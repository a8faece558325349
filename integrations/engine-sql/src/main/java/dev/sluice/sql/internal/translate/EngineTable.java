package dev.sluice.sql.internal.translate;

import dev.sluice.connector.Table;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/** One of the engine's tables in a Calcite schema. It unwraps to that table. Immutable. */
public final class EngineTable extends AbstractTable {
    private final Table table;

    public EngineTable(Table table) {
        this.table = table;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory factory) {
        return Types.toCalcite(table.rowType(), factory);
    }

    @Override
    public <C> @Nullable C unwrap(Class<C> wanted) {
        return wanted == Table.class ? wanted.cast(table) : super.unwrap(wanted);
    }
}

package dev.sluice.sql.internal.calcite;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlMoniker;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.jspecify.annotations.Nullable;

/**
 * Puts its table's name before each bare column that only one table of a wide join has. Calcite finds that table in steps
 * that grow with the square of the tables, for each use of the column. Other names stay for Calcite to judge. One thread.
 */
final class Qualifier extends SqlBasicVisitor<@Nullable Void> {
    private static final int FEW_TABLES = 8;

    private final Map<String, List<String>> tablesByColumn = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private Qualifier(SelectScope scope) {
        List<SqlValidatorNamespace> tables = scope.getChildren();
        List<SqlMoniker> aliases = new ArrayList<>();
        scope.findAliases(aliases);
        for (int i = 0; i < tables.size(); i++) {
            for (String column : tables.get(i).getRowType().getFieldNames()) {
                tablesByColumn
                        .computeIfAbsent(column, absent -> new ArrayList<>())
                        .add(aliases.get(i).getFullyQualifiedNames().get(0));
            }
        }
    }

    /** Changes the select list and the WHERE clause in place, once the FROM clause is validated. */
    static void qualify(SelectScope scope) {
        if (scope.getChildren().size() > FEW_TABLES) {
            Qualifier qualifier = new Qualifier(scope);
            scope.getNode().getSelectList().accept(qualifier);
            SqlNode where = scope.getNode().getWhere();
            if (where != null) {
                where.accept(qualifier);
            }
        }
    }

    @Override
    public @Nullable Void visit(SqlCall call) {
        if (!call.isA(SqlKind.QUERY)) {
            call.getOperator().acceptCall(this, call, true, ArgHandlerImpl.instance());
        }
        return null;
    }

    @Override
    public @Nullable Void visit(SqlIdentifier name) {
        List<String> tables = name.isSimple() ? tablesByColumn.get(name.getSimple()) : null;
        if (tables != null && tables.size() == 1) {
            name.setNames(List.of(tables.get(0), name.getSimple()), null);
        }
        return null;
    }
}

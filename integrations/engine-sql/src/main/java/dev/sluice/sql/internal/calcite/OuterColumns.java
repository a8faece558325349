package dev.sluice.sql.internal.calcite;

import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Finds each {@link OuterColumn} in the clauses of a subquery that see its groups. One thread. */
final class OuterColumns extends SqlShuttle {
    private final SelectScope scope;
    private final Set<String> aliases = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private int outerNames;
    private int ownNames;
    private @Nullable SqlNode windowFunction;

    private OuterColumns(SelectScope scope) {
        this.scope = scope;
    }

    /** Changes the query in place, once its FROM clause is validated. */
    static void wrap(SqlSelect select, SelectScope scope) {
        OuterColumns columns = new OuterColumns(scope);
        SqlNodeList items = select.getSelectList();
        for (int i = 0; i < items.size(); i++) {
            SqlNode wrapped = columns.wrap(items.get(i));
            items.set(
                    i,
                    items.get(i) instanceof SqlIdentifier name && wrapped instanceof SqlCall
                            ? SqlValidatorUtil.addAlias(wrapped, name.names.get(name.names.size() - 1))
                            : wrapped);
        }
        if (select.getHaving() != null) {
            select.setHaving(columns.wrap(select.getHaving()));
        }
        items.stream().map(SqlValidatorUtil::alias).filter(Objects::nonNull).forEach(columns.aliases::add);
        if (select.getGroup() != null) {
            select.setGroupBy((SqlNodeList) columns.wrap(select.getGroup()));
        }
        if (select.getOrderList() != null) {
            select.setOrderBy((SqlNodeList) columns.wrap(select.getOrderList()));
        }
    }

    private SqlNode wrap(SqlNode node) {
        return Objects.requireNonNull(node.accept(this));
    }

    @Override
    public @Nullable SqlNode visit(SqlCall call) {
        if (call.isA(SqlKind.QUERY)) {
            // It may well read this query's own columns.
            ownNames++;
            return call;
        }
        boolean isOverWindow = call.equals(windowFunction);
        if (call.getKind() == SqlKind.OVER) {
            windowFunction = call.operand(0);
        }
        int outerBefore = outerNames;
        int ownBefore = ownNames;
        CallCopyingArgHandler operands = new CallCopyingArgHandler(call, false);
        call.getOperator().acceptCall(this, call, true, operands);
        // By the standard that one belongs to the outer query, and Calcite would compute it in this one.
        if (call.getOperator().isAggregator() && !isOverWindow && outerNames > outerBefore && ownNames == ownBefore) {
            throw Errors.unsupported(call.getParserPosition(), "an aggregate of only an outer query's columns");
        }
        return operands.result();
    }

    @Override
    public SqlNode visit(SqlIdentifier name) {
        SqlQualified column =
                name.isStar() || (name.isSimple() && aliases.contains(name.getSimple())) ? null : resolve(name);
        if (column == null || column.namespace == null || scope.getChildren().contains(column.namespace)) {
            ownNames += name.isStar() ? 0 : 1;
            return name;
        }
        outerNames++;
        return OuterColumn.INSTANCE.createCall(name.getParserPosition(), column.identifier);
    }

    private @Nullable SqlQualified resolve(SqlIdentifier name) {
        try {
            return scope.fullyQualify(name);
        } catch (CalciteContextException reportedLater) {
            return null;
        }
    }
}

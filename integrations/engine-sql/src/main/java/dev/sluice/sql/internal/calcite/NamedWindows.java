package dev.sluice.sql.internal.calcite;

import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/**
 * Writes the windows of a WINDOW clause out wherever they are used. Calcite would read the frame of
 * {@code OVER (w ROWS 1 PRECEDING)} as a RANGE, and fails on an aggregate in that clause. One thread.
 */
final class NamedWindows extends SqlBasicVisitor<@Nullable Void> {
    private final Map<String, SqlWindow> windows = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private NamedWindows(SqlNodeList clause) {
        for (SqlNode definition : clause) {
            SqlIdentifier name = Objects.requireNonNull(((SqlWindow) definition).getDeclName());
            if (windows.put(name.getSimple(), inFull((SqlWindow) definition)) != null) {
                throw Errors.invalid(name.getParserPosition(), "two windows are named \"" + name.getSimple() + "\"");
            }
        }
    }

    /** Changes a parsed SELECT in place, and leaves it without a WINDOW clause. */
    static void inline(SqlSelect select) {
        NamedWindows windows = new NamedWindows(select.getWindowList());
        select.getSelectList().accept(windows);
        if (select.getQualify() != null) {
            select.getQualify().accept(windows);
        }
        // An empty clause is a shared list that refuses any change.
        if (!select.getWindowList().isEmpty()) {
            select.getWindowList().clear();
        }
    }

    /** The same for an ORDER BY, which the parser puts around its SELECT and which so must come first. */
    static void inline(SqlOrderBy order) {
        SqlNode query = order.query instanceof SqlWith with ? with.body : order.query;
        if (query instanceof SqlSelect select) {
            order.orderList.accept(new NamedWindows(select.getWindowList()));
        }
    }

    @Override
    public @Nullable Void visit(SqlCall call) {
        if (call.getKind() == SqlKind.OVER) {
            SqlNode window = call.operand(1);
            call.setOperand(1, window instanceof SqlIdentifier name ? named(name) : inFull((SqlWindow) window));
        }
        return call.isA(SqlKind.QUERY) ? null : super.visit(call);
    }

    private SqlWindow inFull(SqlWindow window) {
        SqlNodeList partition = window.getPartitionList();
        SqlNodeList order = window.getOrderList();
        SqlIdentifier name = window.getRefName();
        if (name != null) {
            SqlWindow base = named(name);
            if (partition.isEmpty() && order.isEmpty() && window.getLowerBound() == null) {
                return base;
            }
            if (!partition.isEmpty()
                    || (!order.isEmpty() && !base.getOrderList().isEmpty())) {
                throw Errors.invalid(
                        name.getParserPosition(),
                        "a window that extends another takes no PARTITION BY, and no second ORDER BY");
            }
            if (base.getLowerBound() != null) {
                throw Errors.invalid(name.getParserPosition(), "a window that has a frame cannot be extended");
            }
            partition = base.getPartitionList();
            order = order.isEmpty() ? base.getOrderList() : order;
        }
        return SqlWindow.create(
                null,
                null,
                partition,
                order,
                SqlLiteral.createBoolean(window.isRows(), window.getParserPosition()),
                window.getLowerBound(),
                window.getUpperBound(),
                null,
                window.getExclude(),
                window.getParserPosition());
    }

    private SqlWindow named(SqlIdentifier name) {
        SqlWindow window = windows.get(name.getSimple());
        if (window == null) {
            throw Errors.invalid(
                    name.getParserPosition(),
                    "no window \"" + name.getSimple() + "\"" + Errors.nearMiss(name.getSimple(), windows.keySet()));
        }
        return window;
    }
}

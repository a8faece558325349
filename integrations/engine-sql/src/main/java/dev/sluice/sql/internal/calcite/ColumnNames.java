package dev.sluice.sql.internal.calcite;

import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;

/** Names the columns of a SELECT that have no name, much as PostgreSQL does. */
final class ColumnNames {
    private static final String NONE = "?column?";

    private ColumnNames() {}

    /** Gives each rewritten item that needs one an alias, after the item as it was written. */
    static SqlNodeList name(SqlNodeList written, SqlNodeList rewritten) {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        written.stream()
                .filter(item -> isNamed(item) && !(item instanceof SqlIdentifier name && name.isStar()))
                .forEach(item -> taken.add(of(item)));
        SqlNodeList named = new SqlNodeList(rewritten.getParserPosition());
        for (int i = 0; i < written.size(); i++) {
            if (isNamed(written.get(i))) {
                named.add(rewritten.get(i));
            } else {
                String name = unused(of(written.get(i)), taken);
                taken.add(name);
                named.add(SqlValidatorUtil.addAlias(rewritten.get(i), name));
            }
        }
        return named;
    }

    /** The name itself, or else with the first free suffix of {@code _2}, {@code _3} and so on. */
    static String unused(String name, Set<String> taken) {
        String unused = name;
        for (int suffix = 2; taken.contains(unused); suffix++) {
            unused = name + "_" + suffix;
        }
        return unused;
    }

    private static boolean isNamed(SqlNode item) {
        return item instanceof SqlIdentifier || item.getKind() == SqlKind.AS;
    }

    private static String of(SqlNode item) {
        if (item instanceof SqlIdentifier name) {
            return name.isStar() ? NONE : Util.last(name.names);
        }
        if (!(item instanceof SqlCall call)) {
            return NONE;
        }
        return switch (call.getKind()) {
            case AS, DOT -> of(call.operand(1));
            case CAST, SAFE_CAST, OVER, FILTER, WITHIN_GROUP, ITEM, ORDER_BY -> of(call.operand(0));
            case SELECT -> of(((SqlSelect) call).getSelectList().get(0));
            case CASE, EXISTS -> call.getKind().lowerName;
            case ARRAY_VALUE_CONSTRUCTOR -> "array";
            default ->
                call.getOperator() instanceof SqlFunction
                        ? call.getOperator().getName().toLowerCase(Locale.ROOT)
                        : NONE;
        };
    }
}

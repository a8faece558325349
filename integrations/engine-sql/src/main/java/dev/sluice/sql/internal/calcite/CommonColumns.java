package dev.sluice.sql.internal.calcite;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Spells out each bare name of a column that USING or NATURAL merges. Calcite knows such a name only in the select list, and
 * not even there if the query is grouped. One thread.
 */
final class CommonColumns extends SqlShuttle {
    /** What a name means in a part of FROM. */
    private sealed interface Column {}

    /** Also a column whose table has no name. Either is left for Calcite to judge. */
    private record Ambiguous() implements Column {}

    /** The first of one or more sources that is not null. */
    private record Known(List<Source> sources, boolean isMerged) implements Column {}

    private record Source(String table, String name, RelDataType type) {
        SqlNode at(SqlParserPos position) {
            return new SqlIdentifier(List.of(table, name), position);
        }
    }

    private final Map<String, Column> columns;

    private CommonColumns(Map<String, Column> columns) {
        this.columns = columns;
    }

    /** Changes the query in place, once its FROM clause is validated. */
    static void spellOut(SqlSelect select, SqlValidator validator) {
        if (select.getFrom() instanceof SqlJoin join && merges(join)) {
            new CommonColumns(columnsOf(join, validator)).spellOut(select);
        }
    }

    private void spellOut(SqlSelect select) {
        SqlNodeList items = select.getSelectList();
        for (int i = 0; i < items.size(); i++) {
            Known merged = merged(items.get(i));
            SqlNode item = spelled(items.get(i));
            items.set(
                    i,
                    merged == null
                            ? item
                            : SqlValidatorUtil.addAlias(
                                    item, merged.sources().get(0).name()));
        }
        if (select.getWhere() != null) {
            select.setWhere(spelled(select.getWhere()));
        }
        if (select.getGroup() != null) {
            select.setGroupBy((SqlNodeList) spelled(select.getGroup()));
        }
        if (select.getHaving() != null) {
            select.setHaving(spelled(select.getHaving()));
        }
        if (select.getQualify() != null) {
            select.setQualify(spelled(select.getQualify()));
        }
        SqlNodeList keys = select.getOrderList();
        boolean selectsAll = items.stream()
                .anyMatch(item -> item instanceof SqlIdentifier name && name.isStar() && name.names.size() == 1);
        for (int i = 0; keys != null && i < keys.size(); i++) {
            SqlNode key = Validator.withoutDirection(keys.get(i));
            if (!Validator.namesAnItem(key, select) && !(selectsAll && key instanceof SqlIdentifier)) {
                keys.set(i, spelled(keys.get(i)));
            }
        }
    }

    private SqlNode spelled(SqlNode node) {
        return Objects.requireNonNull(node.accept(this));
    }

    @Override
    public @Nullable SqlNode visit(SqlCall call) {
        if (call.isA(SqlKind.QUERY)) {
            return call;
        }
        CallCopyingArgHandler operands = new CallCopyingArgHandler(call, false);
        call.getOperator().acceptCall(this, call, true, operands);
        return operands.result();
    }

    @Override
    public SqlNode visit(SqlIdentifier name) {
        Known merged = merged(name);
        if (merged == null) {
            return name;
        }
        SqlParserPos at = name.getParserPosition();
        List<SqlNode> sources =
                merged.sources().stream().map(source -> source.at(at)).toList();
        return sources.size() == 1 ? sources.get(0) : ScalarOperator.call("coalesce", at, sources);
    }

    private @Nullable Known merged(SqlNode node) {
        return node instanceof SqlIdentifier name
                        && name.isSimple()
                        && columns.get(name.getSimple()) instanceof Known known
                        && known.isMerged()
                ? known
                : null;
    }

    private static boolean merges(SqlNode from) {
        return from instanceof SqlJoin join
                && (join.isNatural()
                        || join.getConditionType() == JoinConditionType.USING
                        || merges(join.getLeft())
                        || merges(join.getRight()));
    }

    private static Map<String, Column> columnsOf(SqlNode from, SqlValidator validator) {
        if (from instanceof SqlJoin join) {
            Set<String> using = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            if (join.getCondition() instanceof SqlNodeList names) {
                names.forEach(name -> using.add(((SqlIdentifier) name).getSimple()));
            }
            Map<String, Column> columns = columnsOf(join.getLeft(), validator);
            columnsOf(join.getRight(), validator)
                    .forEach((name, column) -> columns.merge(
                            name,
                            column,
                            (left, right) -> (join.isNatural() || using.contains(name))
                                            && left instanceof Known one
                                            && right instanceof Known other
                                    ? merge(join.getJoinType(), one, other)
                                    : new Ambiguous()));
            return columns;
        }
        String table = SqlValidatorUtil.alias(from);
        Map<String, Column> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (RelDataTypeField field : Objects.requireNonNull(validator.getNamespace(from))
                .getRowType()
                .getFieldList()) {
            columns.merge(
                    field.getName(),
                    table == null
                            ? new Ambiguous()
                            : new Known(List.of(new Source(table, field.getName(), field.getType())), false),
                    (first, second) -> new Ambiguous());
        }
        return columns;
    }

    /** One side's column is enough where it has every value and the common type, and conditions on it then reach its scan. */
    private static Known merge(JoinType join, Known left, Known right) {
        List<Source> all =
                Stream.concat(left.sources().stream(), right.sources().stream()).toList();
        boolean haveOneType = all.stream()
                .allMatch(source -> SqlTypeUtil.equalSansNullability(
                        source.type(), all.get(0).type()));
        return new Known(
                join == JoinType.FULL || !haveOneType ? all : (join == JoinType.RIGHT ? right : left).sources(), true);
    }
}

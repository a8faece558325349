package dev.sluice.sql.internal.calcite;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, which resolves names as PostgreSQL does and casts only string literals. One query, one thread. */
final class Validator extends SqlValidatorImpl {
    private static final Set<SqlKind> DIRECTIONS = Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);
    private static final Config CONFIG = Config.DEFAULT
            .withConformance(Conformance.INSTANCE)
            .withIdentifierExpansion(true)
            .withCallRewrite(false)
            .withDefaultNullCollation(NullCollation.HIGH)
            .withTypeCoercionFactory(Coercion::new);

    Validator(CalciteCatalogReader catalog) {
        super(SqlStdOperatorTable.instance(), catalog, catalog.getTypeFactory(), CONFIG);
    }

    /** A name without parentheses, such as {@code user} or {@code pi}, is a column. */
    @Override
    public @Nullable SqlCall makeNullaryCall(SqlIdentifier name) {
        return null;
    }

    /** This comes right after the FROM clause, and so is the first place where names can be resolved. */
    @Override
    protected void validateWhereClause(SqlSelect select) {
        SelectScope scope = Objects.requireNonNull(getRawSelectScope(select));
        CommonColumns.spellOut(select, this);
        Qualifier.qualify(scope);
        if (isAggregate(select) || select.isDistinct()) {
            OuterColumns.wrap(select, scope);
        }
        super.validateWhereClause(select);
    }

    /** A string literal takes the type of the other values in its column. */
    @Override
    protected void validateValues(SqlCall values, RelDataType target, SqlValidatorScope scope) {
        Map<Integer, RelDataType> types = new HashMap<>();
        List<SqlCall> rows = values.getOperandList().stream()
                .filter(row -> row.getKind() == SqlKind.ROW)
                .map(SqlCall.class::cast)
                .toList();
        for (SqlCall row : rows) {
            for (int i = 0; i < row.operandCount(); i++) {
                if (!(row.operand(i) instanceof SqlCharStringLiteral)
                        && !SqlUtil.isNullLiteral(row.operand(i), false)) {
                    types.putIfAbsent(i, deriveType(scope, row.operand(i)));
                }
            }
        }
        for (SqlCall row : rows) {
            types.forEach((i, type) -> {
                if (i < row.operandCount()) {
                    row.setOperand(i, CastOperator.read(row.operand(i), type));
                }
            });
        }
        super.validateValues(values, target, scope);
    }

    /** A column keeps the spelling of its table. */
    @Override
    protected RelDataType validateSelectList(SqlNodeList items, SqlSelect select, RelDataType target) {
        for (SqlNode item : items) {
            if (item instanceof SqlIdentifier name && !name.isStar()) {
                List<String> parts = new ArrayList<>(name.names);
                parts.set(parts.size() - 1, Util.last(asInputColumn(name, select).names));
                name.setNames(parts, null);
            }
        }
        return super.validateSelectList(items, select, target);
    }

    @Override
    protected void addToSelectList(
            List<SqlNode> list,
            Set<String> aliases,
            List<Map.Entry<String, RelDataType>> fields,
            SqlNode item,
            SelectScope scope,
            boolean includeSystemColumns) {
        String name = SqlValidatorUtil.alias(item);
        SqlNode named = name != null && aliases.contains(name)
                ? SqlValidatorUtil.addAlias(item, ColumnNames.unused(name, aliases))
                : item;
        super.addToSelectList(list, aliases, fields, named, scope, includeSystemColumns);
    }

    /** An alias hides an input column only where it is a whole key: in {@code ORDER BY sum(x)}, x is the input's. */
    @Override
    protected void validateOrderList(SqlSelect select) {
        SqlNodeList keys = select.getOrderList();
        if (keys != null) {
            select.setOrderBy((SqlNodeList) keys.accept(new SqlShuttle() {
                private boolean inExpression;

                @Override
                public @Nullable SqlNode visit(SqlCall call) {
                    if (call.isA(SqlKind.QUERY)) {
                        return call;
                    }
                    boolean outer = inExpression;
                    inExpression |= !call.isA(DIRECTIONS);
                    CallCopyingArgHandler operands = new CallCopyingArgHandler(call, false);
                    call.getOperator().acceptCall(this, call, true, operands);
                    inExpression = outer;
                    return operands.result();
                }

                @Override
                public SqlNode visit(SqlIdentifier name) {
                    return inExpression ? asInputColumn(name, select) : name;
                }
            }));
        }
        // Such keys need no check, and Calcite's would refuse one that names a window function.
        if (keys == null || !select.isDistinct() || !keys.stream().allMatch(key -> namesAnItem(key, select))) {
            super.validateOrderList(select);
        }
    }

    static SqlNode withoutDirection(SqlNode key) {
        return key.isA(DIRECTIONS) ? withoutDirection(((SqlCall) key).operand(0)) : key;
    }

    static boolean namesAnItem(SqlNode key, SqlSelect select) {
        return withoutDirection(key) instanceof SqlIdentifier name
                && name.isSimple()
                && select.getSelectList().stream()
                        .anyMatch(item -> name.getSimple().equalsIgnoreCase(SqlValidatorUtil.alias(item)));
    }

    /** The name in full if it is that of one input column, and otherwise as it is. */
    private SqlIdentifier asInputColumn(SqlIdentifier name, SqlSelect select) {
        try {
            return getWhereScope(select).fullyQualify(name).identifier;
        } catch (CalciteContextException notOneColumn) {
            return name;
        }
    }
}

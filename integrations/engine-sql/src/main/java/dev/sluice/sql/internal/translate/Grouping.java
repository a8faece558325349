package dev.sluice.sql.internal.translate;

import static dev.sluice.error.ErrorCode.INVALID_SQL;

import dev.sluice.error.SluiceException;
import dev.sluice.sql.internal.algebra.AggregateCall;
import dev.sluice.sql.internal.algebra.EngineTypes;
import dev.sluice.sql.internal.algebra.Ordering;
import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Translates one Aggregate node. One thread, one use. */
final class Grouping {
    private final Aggregate node;
    private final Rows input;
    private final RelationTranslator query;
    private final Columns before;
    private final Map<Integer, Symbol> keys = new LinkedHashMap<>();
    private final Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();

    Grouping(Aggregate node, Rows input, RelationTranslator query) {
        this.node = node;
        this.input = input;
        this.query = query;
        this.before = new Columns(input.columns(), query);
    }

    Rows translate() {
        if (isSingleRow()) {
            return new Rows(
                    new Relation.SingleRow(input.relation()),
                    input.columns(node.getAggCallList().stream()
                            .map(function -> function.getArgList().get(0))
                            .toList()));
        }
        for (int field : node.getGroupSet()) {
            // A set may have one of two keys that are the same column, and lack the other.
            Symbol column = input.columns().get(field);
            keys.put(field, keys.containsValue(column) ? before.add(column.reference(), column.name()) : column);
        }
        List<String> names = node.getRowType().getFieldNames();
        List<Scalar> results = new ArrayList<>();
        for (var function : node.getAggCallList()) {
            results.add(translate(function, names.get(keys.size() + results.size())));
        }
        List<List<Symbol>> sets = node.getGroupSets().stream()
                .map(set -> set.asList().stream().map(this::key).toList())
                .toList();
        Relation group = new Relation.Group(before.addTo(input.relation()), List.copyOf(keys.values()), sets, calls);
        Columns after = new Columns(calls.keySet(), query);
        List<Symbol> columns = new ArrayList<>(keys.values());
        results.forEach(result -> columns.add(after.of(result, names.get(columns.size()))));
        return new Rows(after.addTo(group), columns);
    }

    /** This is how Calcite writes a scalar subquery as a join. */
    private boolean isSingleRow() {
        return node.getGroupCount() == 0
                && node.getGroupSets().size() == 1
                && !node.getAggCallList().isEmpty()
                && node.getAggCallList().stream()
                        .allMatch(function -> function.getAggregation().getKind() == SqlKind.SINGLE_VALUE
                                && !function.hasFilter()
                                && !function.isDistinct());
    }

    private Scalar translate(org.apache.calcite.rel.core.AggregateCall function, String name) {
        SqlAggFunction operator = function.getAggregation();
        if (operator.getKind() == SqlKind.LITERAL_AGG && function.rexList.get(0) instanceof RexLiteral literal) {
            return Literals.of(literal);
        }
        Refusal.when(!function.rexList.isEmpty(), operator.getName() + " with leading arguments");
        Refusal.when(function.distinctKeys != null, "WITHIN DISTINCT");
        if (operator.getKind() == SqlKind.GROUPING) {
            Refusal.when(function.hasFilter(), "GROUPING with FILTER");
            Scalar[] arguments = function.getArgList().stream()
                    .map(field -> key(field).reference())
                    .toArray(Scalar[]::new);
            return add(AggregateCall.of("grouping", arguments), name, Type.INTEGER);
        }
        List<Ordering> order = input.order(function.getCollation());
        AggregateFunctions functions = new AggregateFunctions(
                aggregate -> add(aggregate, name, EngineTypes.of(aggregate)),
                new AggregateFunctions.Clauses(
                        function.isDistinct(),
                        function.isApproximate(),
                        function.ignoreNulls(),
                        function.hasFilter() ? Casts.to(argument(function.filterArg), Type.BOOLEAN) : Scalars.TRUE,
                        order));
        return functions.translate(
                operator, function.getArgList().stream().map(this::argument).toList());
    }

    private Symbol key(int field) {
        Symbol key = keys.get(field);
        if (key == null) {
            throw new SluiceException(INVALID_SQL, "an argument of GROUPING must be a key of the GROUP BY");
        }
        return key;
    }

    /** Calcite gives each literal a column, and the engine does better to see the literal. */
    private Scalar argument(int field) {
        if (SqlTypeUtil.isNull(
                node.getInput().getRowType().getFieldList().get(field).getType())) {
            return Nulls.BARE;
        }
        Symbol column = input.columns().get(field);
        return input.relation() instanceof Relation.Extend extend
                        && extend.columns().get(column) instanceof Scalar.Literal literal
                ? literal
                : column.reference();
    }

    private Scalar add(AggregateCall function, String name, Type type) {
        Symbol symbol = query.symbol(name, function.function(), type);
        calls.put(symbol, function);
        return symbol.reference();
    }
}

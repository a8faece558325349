package dev.sluice.sql.internal.translate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.sluice.expression.WindowFrame;
import dev.sluice.sql.internal.algebra.AggregateCall;
import dev.sluice.sql.internal.algebra.EngineTypes;
import dev.sluice.sql.internal.algebra.Ordering;
import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.sql.internal.algebra.WindowCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;

/** Gathers the window functions of one step, into a window for each partition and order. One thread. */
final class Windows {
    private record Layout(List<Symbol> partition, List<Ordering> order) {}

    private final Rows input;
    private final RelationTranslator query;
    private final ScalarTranslator scalars;
    private final Columns operands;
    private final Map<Scalar, Symbol> computed = new HashMap<>();
    private final Map<Layout, Map<WindowCall, Symbol>> windows = new LinkedHashMap<>();
    private String name = "";

    Windows(Rows input, Scope scope, RelationTranslator query) {
        this.input = input;
        this.query = query;
        this.scalars = new ScalarTranslator(scope, query, null);
        this.operands = new Columns(input.columns(), query);
    }

    /** The fields of a Window node, as the expressions of a projection. */
    static List<RexNode> asExpressions(Window window) {
        RexBuilder builder = window.getCluster().getRexBuilder();
        List<RexNode> fields =
                new ArrayList<>(builder.identityProjects(window.getInput().getRowType()));
        List<RexNode> readable = Relations.concat(fields, window.constants);
        RexShuttle inlineConstants = new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef reference) {
                return readable.get(reference.getIndex());
            }
        };
        for (Window.Group group : window.groups) {
            List<RexNode> partition =
                    group.keys.asList().stream().map(readable::get).toList();
            ImmutableList<RexFieldCollation> order = group.orderKeys.getFieldCollations().stream()
                    .map(key -> new RexFieldCollation(readable.get(key.getFieldIndex()), flags(key)))
                    .collect(ImmutableList.toImmutableList());
            for (Window.RexWinAggCall function : group.aggCalls) {
                fields.add(builder.makeOver(
                        function.getType(),
                        (SqlAggFunction) function.getOperator(),
                        inlineConstants.apply(function.getOperands()),
                        partition,
                        order,
                        group.lowerBound.accept(inlineConstants),
                        group.upperBound.accept(inlineConstants),
                        group.exclude,
                        group.isRows,
                        true,
                        false,
                        function.distinct,
                        function.ignoreNulls));
            }
        }
        return fields;
    }

    /** Names the columns of the functions that come next. */
    void nameNext(String column) {
        name = column;
    }

    Scalar translate(RexOver over) {
        RexWindow window = over.getWindow();
        Refusal.when(window.getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER, "EXCLUDE in a window frame");
        Refusal.when(over.isDistinct(), "DISTINCT in a window function");
        Refusal.when(over.ignoreNulls(), "IGNORE NULLS");
        Layout layout = new Layout(
                window.partitionKeys.stream()
                        .map(key -> column(scalars.translate(key)))
                        .distinct()
                        .toList(),
                Rows.withoutRepeats(window.orderKeys.stream()
                        .map(key -> Rows.ordering(
                                column(scalars.translate(key.left)), key.getDirection(), key.getNullDirection()))
                        .toList()));
        List<Scalar> arguments = over.getOperands().stream().map(this::argument).toList();
        String function = over.getKind().lowerName;
        return switch (over.getKind()) {
            case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE, LAG, LEAD ->
                add(layout, function, withTypedDefault(arguments), WindowFrame.DEFAULT);
            case FIRST_VALUE, LAST_VALUE, NTH_VALUE -> add(layout, function, arguments, frame(window));
            default ->
                new AggregateFunctions(aggregate -> add(layout, new WindowCall(aggregate, true, frame(window))))
                        .translate(over.getAggOperator(), arguments);
        };
    }

    List<Symbol> results() {
        return windows.values().stream()
                .flatMap(calls -> calls.values().stream())
                .toList();
    }

    /** The input with a column for each function so far. */
    Relation relation() {
        Relation relation = operands.addTo(input.relation());
        for (Map.Entry<Layout, Map<WindowCall, Symbol>> window : windows.entrySet()) {
            Map<Symbol, WindowCall> calls = new LinkedHashMap<>();
            window.getValue().forEach((function, symbol) -> calls.put(symbol, function));
            relation = new Relation.Window(
                    relation, window.getKey().partition(), window.getKey().order(), calls);
        }
        return relation;
    }

    private Scalar add(Layout layout, String function, List<Scalar> arguments, WindowFrame frame) {
        return add(layout, new WindowCall(AggregateCall.of(function, arguments.toArray(Scalar[]::new)), false, frame));
    }

    private Scalar add(Layout layout, WindowCall function) {
        return windows.computeIfAbsent(layout, absent -> new LinkedHashMap<>())
                .computeIfAbsent(
                        function,
                        absent -> query.symbol(name, function.function().function(), EngineTypes.of(function)))
                .reference();
    }

    private Scalar argument(RexNode operand) {
        Scalar value = scalars.translate(operand);
        return value instanceof Scalar.Literal || value instanceof Scalar.Parameter
                ? value
                : column(value).reference();
    }

    private Symbol column(Scalar value) {
        return Scalars.isDeterministic(value)
                ? computed.computeIfAbsent(value, absent -> operands.of(value, ""))
                : operands.of(value, "");
    }

    /** A bare NULL as the default of a LAG or LEAD is the same as none. */
    private static List<Scalar> withTypedDefault(List<Scalar> arguments) {
        return arguments.size() == 3 && Nulls.isBare(arguments.get(2)) ? arguments.subList(0, 2) : arguments;
    }

    private WindowFrame frame(RexWindow window) {
        WindowFrame.Bound start = bound(window.getLowerBound());
        WindowFrame.Bound end = bound(window.getUpperBound());
        return window.isRows() ? WindowFrame.rows(start, end) : WindowFrame.range(start, end);
    }

    private WindowFrame.Bound bound(RexWindowBound bound) {
        if (bound.isCurrentRow()) {
            return WindowFrame.currentRow();
        }
        if (bound.isUnbounded()) {
            return bound.isPreceding() ? WindowFrame.unboundedPreceding() : WindowFrame.unboundedFollowing();
        }
        if (scalars.translate(requireNonNull(bound.getOffset())) instanceof Scalar.Literal offset
                && offset.value() != null) {
            return bound.isPreceding() ? WindowFrame.preceding(offset.value()) : WindowFrame.following(offset.value());
        }
        throw Refusal.of("a window frame whose offset is not a literal");
    }

    private static Set<SqlKind> flags(RelFieldCollation key) {
        Set<SqlKind> flags = new HashSet<>();
        if (key.direction.isDescending()) {
            flags.add(SqlKind.DESCENDING);
        }
        if (key.nullDirection != RelFieldCollation.NullDirection.UNSPECIFIED) {
            boolean first = key.nullDirection == RelFieldCollation.NullDirection.FIRST;
            flags.add(first ? SqlKind.NULLS_FIRST : SqlKind.NULLS_LAST);
        }
        return flags;
    }
}

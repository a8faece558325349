package dev.sluice.sql.internal.subquery;

import static dev.sluice.sql.internal.algebra.Relations.concat;
import static dev.sluice.sql.internal.algebra.Scalars.isCall;

import dev.sluice.sql.internal.algebra.AggregateCall;
import dev.sluice.sql.internal.algebra.EngineTypes;
import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relation.Join;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.sql.internal.algebra.Symbols;
import dev.sluice.sql.internal.optimize.Movement;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The input of one step, to which that step's subqueries are joined one by one. Their own subqueries are gone already. One
 * thread.
 */
final class OuterRows {
    private static final Scalar UNKNOWN = new Scalar.Literal(null, Type.BOOLEAN);

    private final Relation original;
    private final Correlations correlations;
    private final Symbols symbols;
    private Relation rows;

    OuterRows(Relation input, Correlations correlations, Symbols symbols) {
        this.original = input;
        this.correlations = correlations;
        this.symbols = symbols;
        this.rows = input;
    }

    Relation relation() {
        return rows;
    }

    /** Drops the rows for which a condition is not true. */
    void keep(Scalar condition) {
        Scalar test = condition;
        boolean negated = false;
        while (isCall(test, "not")) {
            test = test.arguments().get(0);
            negated = !negated;
        }
        Join.Kind kind = negated ? Join.Kind.ANTI : Join.Kind.SEMI;
        if (test instanceof Scalar.Exists exists) {
            joinExisting(kind, exists.query(), Reach.ALWAYS);
        } else if (test instanceof Scalar.Any any && (any.comparison().equals("eq") || isCorrelated(any.query()))) {
            joinMatching(kind, any, operands(any, Reach.ALWAYS), Reach.ALWAYS);
        } else {
            Scalar replaced = replace(condition);
            rows = new Relation.Filter(rows, replaced);
        }
    }

    /** The same value without subqueries, from columns that the rows have from now on. */
    Scalar replace(Scalar scalar) {
        return replace(scalar, Reach.ALWAYS);
    }

    private Scalar replace(Scalar scalar, Reach reach) {
        if (scalar instanceof Scalar.Exists exists) {
            return joinExisting(Join.Kind.MARK, exists.query(), reach);
        }
        if (scalar instanceof Scalar.Single single) {
            return single(single.query(), single.column(), reach);
        }
        if (scalar instanceof Scalar.Any any) {
            List<Scalar> operands = operands(any, reach);
            if (operands.size() > 1) {
                return anyEqualRow(any, operands, reach);
            }
            return any.comparison().equals("eq")
                    ? joinMatching(Join.Kind.MARK, any, operands, reach)
                    : anyByExtremes(any, operands.get(0), reach);
        }
        List<Scalar> arguments = new ArrayList<>();
        for (Scalar argument : scalar.arguments()) {
            arguments.add(
                    Subqueries.hasSubquery(argument) ? replace(argument, reach.next(scalar, arguments)) : argument);
        }
        return scalar.withArguments(arguments);
    }

    /** The left side of an ANY, in a form that may be computed for every row and more than once. */
    private List<Scalar> operands(Scalar.Any any, Reach reach) {
        List<Scalar> operands = new ArrayList<>();
        for (Scalar argument : any.arguments()) {
            Scalar operand = reach.guard(replace(argument, reach));
            if (!Scalars.isDeterministic(operand)) {
                Symbol drawn = symbols.next("operand", operand.type());
                rows = new Relation.Extend(rows, Map.of(drawn, operand));
                operand = drawn.reference();
            }
            operands.add(operand);
        }
        return operands;
    }

    private Scalar joinExisting(Join.Kind kind, Relation query, Reach reach) {
        Relation source = query;
        while (keepsExistence(source)) {
            source = source.inputs().get(0);
        }
        Detached found = decorrelation(source, reach).detach(source);
        Relation enough =
                found.conditions().isEmpty() ? new Relation.Sort(found.relation(), List.of(), 0, 1) : found.relation();
        return join(kind, enough, reach.guard(found.conditions()), null);
    }

    private static boolean keepsExistence(Relation step) {
        return step instanceof Relation.Extend
                || step instanceof Relation.Window
                || (step instanceof Relation.Sort sort && sort.offset() == 0 && sort.count() > 0)
                || (step instanceof Relation.Group group && !group.sets().contains(List.of()));
    }

    /** A mark join takes only one equality. An anti join drops a row for any comparison that is not false. */
    private Scalar joinMatching(Join.Kind kind, Scalar.Any any, List<Scalar> operands, Reach reach) {
        Detached found = decorrelation(any.query(), reach).detach(any.query());
        List<Scalar> conditions = reach.guard(found.conditions());
        List<Scalar> comparisons = comparisons(any, operands);
        if (kind == Join.Kind.SEMI) {
            return join(kind, found.relation(), concat(conditions, comparisons), null);
        }
        return comparisons.size() == 1 && any.comparison().equals("eq")
                ? join(kind, found.relation(), conditions, comparisons.get(0))
                : join(kind, found.relation(), concat(conditions, List.of(isNotFalse(Scalars.and(comparisons)))), null);
    }

    /** A value is less than some member if it is less than the greatest, and so on. */
    private Scalar anyByExtremes(Scalar.Any any, Scalar operand, Reach reach) {
        Scalar member = any.columns().get(0).reference();
        List<String> extremes = switch (any.comparison()) {
            case "lt", "le" -> List.of("max");
            case "gt", "ge" -> List.of("min");
            default -> List.of("min", "max");
        };
        Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
        List<Scalar> chances = new ArrayList<>();
        for (String extreme : extremes) {
            chances.add(Scalars.call(any.comparison(), operand, add(calls, AggregateCall.of(extreme, member))));
        }
        Scalar members = add(calls, AggregateCall.of("count"));
        Scalar hasNull = Scalars.call("gt", members, add(calls, AggregateCall.of("count", member)));
        chances.add(Scalars.and(List.of(hasNull, UNKNOWN)));
        return ofTotals(any.query(), calls, Scalars.and(List.of(isPositive(members), Scalars.or(chances))), reach);
    }

    /** Among the rows that do not differ for sure, a comparison is true or unknown. */
    private Scalar anyEqualRow(Scalar.Any any, List<Scalar> operands, Reach reach) {
        Scalar equal = Scalars.and(comparisons(any, operands));
        Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
        Scalar answer = Scalars.and(List.of(
                isPositive(add(calls, AggregateCall.of("count"))), add(calls, AggregateCall.of("bool_or", equal))));
        return ofTotals(new Relation.Filter(any.query(), isNotFalse(equal)), calls, answer, reach);
    }

    private Scalar single(Relation query, Symbol column, Reach reach) {
        Relation source = query;
        Scalar value = column.reference();
        while ((source instanceof Relation.Extend || source instanceof Relation.Filter)
                && Relations.scalars(source).stream().allMatch(Scalars::isDeterministic)) {
            value = source instanceof Relation.Extend extend
                    ? Scalars.substitute(value, extend.columns())
                    : Scalars.call("case", ((Relation.Filter) source).condition(), value);
            source = source.inputs().get(0);
        }
        if (source instanceof Relation.Group group
                && group.isPlain()
                && group.keys().isEmpty()) {
            return ofTotals(group.input(), group.calls(), value, reach);
        }
        if (source instanceof Relation.Values values && values.rows().size() == 1) {
            join(Join.Kind.INNER, source, List.of(), null);
            return value;
        }
        if (correlations.of(query).isEmpty() && reach.equals(Reach.ALWAYS)) {
            join(Join.Kind.INNER, new Relation.SingleRow(query), List.of(), null);
            return column.reference();
        }
        if (query instanceof Relation.Sort sort && sort.count() <= 1) {
            Detached found = decorrelation(query, reach).detach(query);
            join(Join.Kind.LEFT, found.relation(), reach.guard(found.conditions()), null);
            return column.reference();
        }
        // The count is checked where the value is used, so that only a row that needs the value can fail.
        Map<Symbol, AggregateCall> calls = new LinkedHashMap<>();
        Scalar only = add(calls, AggregateCall.of("min", column.reference()));
        return ofTotals(query, calls, Scalars.call("single_value", only, add(calls, AggregateCall.of("count"))), reach);
    }

    /** A value computed from aggregates over all the rows of a query. */
    private Scalar ofTotals(Relation query, Map<Symbol, AggregateCall> calls, Scalar value, Reach reach) {
        Relation.Group totals = new Relation.Group(query, List.of(), calls);
        if (!isCorrelated(totals)) {
            join(Join.Kind.INNER, totals, List.of(), null);
            return value;
        }
        // What a user's aggregate gives for no rows is not known, so it must be run for them.
        boolean builtIn = !calls.isEmpty() && calls.values().stream().allMatch(call -> call.definition() == null);
        Decorrelation decorrelation = decorrelation(totals, reach);
        Detached groups = builtIn ? decorrelation.groupsOfRows(totals) : decorrelation.detach(totals);
        join(Join.Kind.LEFT, groups.relation(), reach.guard(groups.conditions()), null);
        Map<Symbol, Scalar> counts = new HashMap<>();
        calls.forEach((symbol, call) -> {
            if (call.definition() == null
                    && Set.of("count", "approx_count_distinct").contains(call.function())) {
                counts.put(symbol, Scalars.call("coalesce", symbol.reference(), Decorrelation.number(0)));
            }
        });
        return Scalars.substitute(value, counts);
    }

    /** Gives the mark, or TRUE for a join that has none. */
    private Scalar join(Join.Kind kind, Relation right, List<Scalar> conditions, @Nullable Scalar unknown) {
        Symbol mark = kind == Join.Kind.MARK ? symbols.next("found", Type.BOOLEAN) : null;
        rows = new Join(kind, rows, right, conditions, unknown, mark, false);
        return mark == null ? Scalars.TRUE : mark.reference();
    }

    /** The joins made so far are repeated only where they must be, since each repeat doubles the plan. */
    private Decorrelation decorrelation(Relation query, Reach reach) {
        Set<Symbol> columns = correlations.between(rows, query);
        Relation outer = !columns.isEmpty() && canFail(query)
                ? Relations.filter(rows, reach.conditions())
                : original.outputs().containsAll(columns) ? original : rows;
        return new Decorrelation(new Domain(outer, columns, symbols), correlations, symbols);
    }

    private boolean isCorrelated(Relation query) {
        return !correlations.between(rows, query).isEmpty();
    }

    private static boolean canFail(Relation query) {
        return !Relations.scalars(query).stream().allMatch(Movement::isFree)
                || query.inputs().stream().anyMatch(OuterRows::canFail);
    }

    private Scalar add(Map<Symbol, AggregateCall> calls, AggregateCall call) {
        Symbol result = symbols.next(call.function(), EngineTypes.of(call));
        calls.put(result, call);
        return result.reference();
    }

    private static List<Scalar> comparisons(Scalar.Any any, List<Scalar> operands) {
        return IntStream.range(0, operands.size())
                .mapToObj(i -> Scalars.call(
                        any.comparison(), operands.get(i), any.columns().get(i).reference()))
                .toList();
    }

    private static Scalar isNotFalse(Scalar condition) {
        return Scalars.call("coalesce", condition, Scalars.TRUE);
    }

    private static Scalar isPositive(Scalar count) {
        return Scalars.call("gt", count, Decorrelation.number(0));
    }
}

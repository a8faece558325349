package dev.sluice.sql.internal.lower;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.expression.WindowFunction;
import dev.sluice.plan.PlanNode;
import dev.sluice.sql.internal.algebra.Query;
import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Spelling;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.sql.internal.algebra.Symbols;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the engine's plan for a query that has no subqueries left. Each symbol is the column of its name. */
public final class Lowering {
    static final Spelling SPELLING = new Spelling(Symbol::name);

    private final Symbols symbols;

    private Lowering(Symbols symbols) {
        this.symbols = symbols;
    }

    public static PlanNode lower(Query query) {
        return rename(
                        new Lowering(query.symbols()).lower(query.relation()),
                        Relations.names(query.columns()),
                        query.names())
                .build();
    }

    /** The plan's columns and some more. */
    static PlanBuilder extend(PlanBuilder plan, Map<Symbol, Scalar> more) {
        List<Expression> columns = new ArrayList<>();
        plan.outputType().names().forEach(name -> columns.add(Expression.column(name)));
        more.forEach((symbol, value) -> columns.add(SPELLING.of(value).as(symbol.name())));
        PlanBuilder extended = more.isEmpty() ? plan : plan.project(columns);
        if (more.keySet().stream()
                .allMatch(symbol -> extended.outputType().type(symbol.name()).equals(symbol.type()))) {
            return extended;
        }
        // A rewrite that puts a literal in a column's place can narrow a decimal, and later steps count on the first
        // type.
        int at = plan.outputType().size();
        for (Map.Entry<Symbol, Scalar> added : more.entrySet()) {
            columns.set(
                    at++,
                    SPELLING.of(added.getValue())
                            .cast(added.getKey().type())
                            .as(added.getKey().name()));
        }
        return plan.project(columns);
    }

    private PlanBuilder lower(Relation relation) {
        if (relation instanceof Relation.Scan scan) {
            return scan(scan, Scalars.TRUE);
        }
        if (relation instanceof Relation.Values values) {
            return PlanBuilder.values(Relations.rowType(values.outputs()), values.rows());
        }
        if (relation instanceof Relation.Filter filter) {
            return filter(filter);
        }
        if (relation instanceof Relation.Join join) {
            return JoinLowering.lower(join, lower(join.left()), lower(join.right()), symbols);
        }
        if (relation instanceof Relation.SetOperation operation) {
            return setOperation(operation);
        }
        return step(relation, lower(relation.inputs().get(0)));
    }

    private static PlanBuilder step(Relation relation, PlanBuilder input) {
        if (relation instanceof Relation.Extend extend) {
            return extend(input, extend.columns());
        }
        if (relation instanceof Relation.Group group) {
            return group(group, input);
        }
        if (relation instanceof Relation.Window window) {
            return input.window(Relations.names(window.partition()), SPELLING.keys(window.order()), functions(window));
        }
        if (relation instanceof Relation.Sort sort) {
            return sort(sort, input);
        }
        if (relation instanceof Relation.Unnest unnest) {
            Symbol position = unnest.position();
            return position == null
                    ? input.unnest(unnest.list().name(), unnest.element().name())
                    : input.unnest(unnest.list().name(), unnest.element().name(), position.name());
        }
        return input.singleRow();
    }

    /** The filter comes before the columns get their symbols' names, so that it reaches the table. */
    private static PlanBuilder scan(Relation.Scan scan, Scalar condition) {
        PlanBuilder plan = PlanBuilder.scan(scan.table());
        List<String> stored = plan.outputType().names();
        if (!condition.equals(Scalars.TRUE)) {
            plan = plan.filter(new Spelling(symbol -> stored.get(scan.outputs().indexOf(symbol))).of(condition));
        }
        return rename(plan, stored, Relations.names(scan.outputs()));
    }

    private PlanBuilder filter(Relation.Filter filter) {
        if (filter.input() instanceof Relation.Scan scan) {
            return scan(scan, filter.condition());
        }
        PlanBuilder input =
                filter.input() instanceof Relation.Window window ? topOfEachGroup(window, filter.condition()) : null;
        return (input == null ? lower(filter.input()) : input).filter(SPELLING.of(filter.condition()));
    }

    /** A ranking of which only the first few are wanted needs no full sort. Null if this is not one. */
    private @Nullable PlanBuilder topOfEachGroup(Relation.Window window, Scalar condition) {
        WindowFunction ranking = functions(window).get(0);
        if (window.calls().size() > 1
                || window.order().isEmpty()
                || ranking.aggregate() != null
                || !Set.of("row_number", "rank", "dense_rank").contains(ranking.function())) {
            return null;
        }
        Scalar rank = window.calls().keySet().iterator().next().reference();
        for (Scalar conjunct : Scalars.conjuncts(condition)) {
            if (Stream.of("le", "lt", "eq").anyMatch(comparison -> Scalars.isCall(conjunct, comparison))
                    && conjunct.arguments().get(0).equals(rank)
                    && conjunct.arguments().get(1) instanceof Scalar.Literal bound
                    && bound.type().isInteger()
                    && bound.value() instanceof Number most
                    && most.longValue() > 0) {
                return lower(window.input())
                        .topNPerGroup(
                                Relations.names(window.partition()),
                                SPELLING.keys(window.order()),
                                most.longValue(),
                                ranking);
            }
        }
        return null;
    }

    private static List<WindowFunction> functions(Relation.Window window) {
        List<WindowFunction> functions = new ArrayList<>();
        window.calls().forEach((symbol, call) -> functions.add(SPELLING.of(call).as(symbol.name())));
        return functions;
    }

    private static PlanBuilder group(Relation.Group group, PlanBuilder input) {
        List<Aggregate> calls = new ArrayList<>();
        group.calls().forEach((symbol, call) -> calls.add(SPELLING.of(call).as(symbol.name())));
        if (group.isPlain() && calls.stream().noneMatch(call -> call.function().equals("grouping"))) {
            return group.keys().isEmpty() && calls.isEmpty()
                    ? PlanBuilder.values(RowType.EMPTY, List.of(List.of()))
                    : input.aggregate(Relations.names(group.keys()), calls);
        }
        return input.groupingSets(
                group.sets().stream().map(Relations::names).toList(), calls.toArray(Aggregate[]::new));
    }

    /** The engine makes a top-N of an order and the limit after it. */
    private static PlanBuilder sort(Relation.Sort sort, PlanBuilder input) {
        PlanBuilder ordered = sort.order().isEmpty() ? input : input.orderBy(SPELLING.keys(sort.order()));
        return sort.offset() == 0 && sort.count() == Relation.Sort.ALL
                ? ordered
                : ordered.limit(sort.count(), sort.offset());
    }

    private PlanBuilder setOperation(Relation.SetOperation operation) {
        PlanBuilder result = operand(operation, 0);
        for (int i = 1; i < operation.inputs().size(); i++) {
            PlanBuilder next = operand(operation, i);
            result = switch (operation.kind()) {
                case UNION -> result.unionAll(next);
                case INTERSECT -> operation.all() ? result.intersectAll(next) : result.intersect(next);
                case EXCEPT -> operation.all() ? result.exceptAll(next) : result.except(next);
            };
        }
        return operation.kind() == Relation.SetOperation.Kind.UNION && !operation.all() ? result.distinct() : result;
    }

    private PlanBuilder operand(Relation.SetOperation operation, int index) {
        return rename(
                lower(operation.inputs().get(index)),
                Relations.names(operation.columns().get(index)),
                Relations.names(operation.outputs()));
    }

    /** Just the columns {@code from}, under the names {@code to}. */
    private static PlanBuilder rename(PlanBuilder plan, List<String> from, List<String> to) {
        if (from.equals(to) && from.equals(plan.outputType().names())) {
            return plan;
        }
        return plan.project(IntStream.range(0, from.size())
                .mapToObj(i -> Expression.column(from.get(i)).as(to.get(i)))
                .toList());
    }
}

package dev.sluice.internal.testing;

import static dev.sluice.expression.Expression.column;
import static dev.sluice.expression.Expression.literal;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.connector.Table;
import dev.sluice.dsl.Expressions;
import dev.sluice.dsl.Join;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import dev.sluice.expression.SortKey;
import dev.sluice.internal.scan.ScanNode;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table once without hints, and then asks the same queries of the table and of those rows as literals, which
 * take no hints. Used once.
 */
public final class TableContract {
    private static final Set<Type.Kind> UNORDERED =
            EnumSet.of(Type.Kind.LIST, Type.Kind.STRUCT, Type.Kind.MAP, Type.Kind.INTERVAL);

    private final Table table;
    private final PlanBuilder scan;
    private final RowType type;
    private final String subject;
    private final UnaryOperator<TaskOptions.Builder> options;
    private List<List<@Nullable Object>> rows = List.of();
    private PlanBuilder literals;

    private record Filter(String text, Expression test) {
        /** An expression prints a question mark for each literal, so their values follow it. */
        static Filter of(Expression test, Object... values) {
            return new Filter(test + (values.length == 0 ? "" : " " + Arrays.deepToString(values)), test);
        }
    }

    public TableContract(Table table, UnaryOperator<TaskOptions.Builder> options) {
        this.table = table;
        this.scan = PlanBuilder.scan(table);
        this.type = table.rowType();
        this.subject = "Table " + table.name();
        this.options = options;
        this.literals = PlanBuilder.values(type, rows);
    }

    public void check() {
        Rule.SAME_ROWS.check(subject, () -> {
            rows = trial(scan).plainRows();
            trial(scan).modes(rows.size()).returnsRows(rows);
        });
        literals = PlanBuilder.values(type, rows);
        compare(Rule.SAME_ROWS, "two scans in one task", plan -> plan.unionAll(plan));
        compare(Rule.COLUMNS, "no column", plan -> plan.aggregate(List.of(), Expressions.count()));
        type.names().forEach(name -> compare(Rule.COLUMNS, "only " + name, plan -> plan.select(name)));

        List<PlanBuilder> swept = new ArrayList<>(List.of(scan));
        Filter previous = null;
        for (String name : type.names()) {
            Filter filter = checkFilters(name);
            if (previous == null) {
                swept.add(scan.filter(filter.test));
            } else {
                checkFilter(new Filter(previous.text + " AND " + filter.text, previous.test.and(filter.test)));
            }
            previous = filter;
        }
        checkLimit("all rows", scan, rows.size());

        for (PlanBuilder plan : swept) {
            Rule.CANCEL.check(subject, trial(plan).sweep(rows.size())::cancelAtEachCall);
            Rule.ALLOCATION.check(subject, trial(plan).sweep(rows.size())::failEachAllocation);
        }
    }

    /** Tries each kind of filter on a column; returns one that is likely to keep some rows and drop others. */
    private Filter checkFilters(String name) {
        Expression column = column(name);
        Filter notNull = Filter.of(column.isNotNull());
        checkFilter(Filter.of(column.isNull()));
        checkFilter(notNull);
        checkLimitUnder(new ColumnFilter.IsNotNull(name), notNull);
        Type valueType = type.type(name);
        List<Object> values = UNORDERED.contains(valueType.kind()) ? List.of() : sortedValues(name);
        if (values.isEmpty()) {
            return notNull;
        }
        Object least = values.get(0);
        Object middle = values.get(values.size() / 2);
        Object greatest = values.get(values.size() - 1);
        Expression low = literal(least, valueType);
        Expression mid = literal(middle, valueType);
        Expression high = literal(greatest, valueType);
        Filter lower = Filter.of(column.lt(mid), middle);
        Filter upper = Filter.of(column.ge(mid), middle);
        List.of(
                        Filter.of(column.eq(mid), middle),
                        lower,
                        Filter.of(column.le(low), least),
                        Filter.of(column.gt(mid), middle),
                        Filter.of(column.ge(high), greatest),
                        Filter.of(column.gt(high), greatest),
                        Filter.of(column.between(low, mid), least, middle),
                        Filter.of(column.in(low, high), least, greatest))
                .forEach(this::checkFilter);

        String other = type.name((type.indexOf(name) + 1) % type.size());
        compare(
                Rule.FILTERS,
                "only " + other + " where " + upper.text,
                plan -> plan.filter(upper.test).select(other));
        PlanBuilder keys = PlanBuilder.values(RowType.of(name, valueType), List.of(List.of(middle), List.of(greatest)));
        compare(
                Rule.FILTERS,
                "a join's filter on " + name,
                plan -> plan.join(Join.semi(keys).on(name, name)));
        checkLimitUnder(new ColumnFilter.Range(name, middle, true, null, false), upper);
        checkLimitUnder(new ColumnFilter.Range(name, null, false, middle, false), lower);
        return upper;
    }

    private List<Object> sortedValues(String name) {
        PlanBuilder values =
                literals.select(name).filter(column(name).isNotNull()).distinct();
        return trial(values.orderBy(SortKey.ascending(name))).plainRows().stream()
                .map(row -> Objects.requireNonNull(row.get(0)))
                .toList();
    }

    private void checkFilter(Filter filter) {
        compare(Rule.FILTERS, "where " + filter.text, plan -> plan.filter(filter.test));
    }

    /** The contract lets a scan have a limit and filters at once, so it is given both directly. */
    private void checkLimitUnder(ColumnFilter filter, Filter same) {
        ScanNode filtered = ScanNode.of(table, null).filtered(List.of(filter), List.of(), Set.copyOf(type.names()));
        checkLimit(
                "where " + same.text,
                PlanBuilder.from(filtered),
                trial(literals.filter(same.test)).plainRows().size());
    }

    /** Which rows a limit keeps is open, so they are counted. */
    private void checkLimit(String description, PlanBuilder query, int available) {
        for (int limit : new int[] {1, Math.max(2, available)}) {
            int expected = Math.min(limit, available);
            eachAnswer(Rule.LIMIT, description + ", limit " + limit, query.limit(limit), actual -> {
                if (actual.size() != expected) {
                    throw new AssertionError("expected " + expected + " rows and got " + actual.size());
                }
            });
        }
    }

    private void compare(Rule rule, String description, UnaryOperator<PlanBuilder> query) {
        List<List<@Nullable Object>> expected = trial(query.apply(literals)).plainRows();
        eachAnswer(rule, description, query.apply(scan), actual -> RowComparison.assertSame(expected, actual, false));
    }

    private void eachAnswer(
            Rule rule, String description, PlanBuilder plan, Consumer<List<List<@Nullable Object>>> check) {
        EveryMode modes = trial(plan).modes(rows.size()).onLargeInput().withoutPressure();
        rule.check(
                subject + ", asked for \"" + description + "\",",
                () -> modes.atExtremes(run -> check.accept(run.rowsOrThrow())));
    }

    private Trial trial(PlanBuilder plan) {
        return new Trial(plan.build(), options);
    }
}

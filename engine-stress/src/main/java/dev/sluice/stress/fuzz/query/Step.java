package dev.sluice.stress.fuzz.query;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import dev.sluice.stress.fuzz.data.Dataset;
import dev.sluice.stress.fuzz.data.EncodedTable;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step of a query in both languages, which with its inputs is a query itself. It can be put on other inputs that have
 * the columns it reads, which is how a query shrinks. Immutable.
 *
 * <p>A column's name says whether the engines may round it differently. Such a column is only ever passed on, so
 * rounding never decides which rows there are.
 *
 * @param features the operators and aggregate functions that the step exercises
 * @param sql a SELECT, in which {@code @0} and {@code @1} stand for the inputs
 * @param terms what the step evaluates, on the rows of its input or on pairs of rows of its two
 * @param simpler steps on the same inputs that each do a part of this one's work
 * @param order the columns by which the rows come in order
 * @param data the table, if the step reads one
 */
public record Step(
        List<String> features,
        List<Step> inputs,
        Planner planner,
        String sql,
        List<Term> terms,
        Supplier<List<Step>> simpler,
        List<String> order,
        @Nullable Dataset data,
        RowType type) {
    private static final String ROUNDED = "about_";

    /** Makes a step's plan from those of its inputs. */
    @FunctionalInterface
    public interface Planner {
        PlanBuilder plan(List<PlanBuilder> inputs, Sources sources);
    }

    /** Where a plan's rows come from. */
    public interface Sources {
        /** Sources that give no rows, for learning a plan's columns. */
        Sources NONE = new Sources() {
            @Override
            public PlanBuilder table(Dataset data) {
                return empty(data.type());
            }

            @Override
            public PlanBuilder tasks(PlanBuilder producer, int destinations, Function<String, PlanBuilder> consumer) {
                return consumer.apply("none");
            }
        };

        PlanBuilder table(Dataset data);

        /** Runs {@code producer} as a task, and makes its consumer from the split input that has all its destinations. */
        PlanBuilder tasks(PlanBuilder producer, int destinations, Function<String, PlanBuilder> consumer);
    }

    public static Step scan(Dataset data) {
        Planner planner = (none, sources) -> sources.table(data);
        String sql = "SELECT * FROM " + data.name();
        return new Step(List.of("scan"), List.of(), planner, sql, List.of(), List::of, List.of(), data, data.type());
    }

    static Step of(String operator, List<Step> inputs, Planner planner, String sql) {
        return new Step(List.of(operator), inputs, planner, sql, List.of(), List::of, List.of(), null, RowType.EMPTY)
                .on(inputs);
    }

    /** A step after this one. */
    public Step then(String operator, UnaryOperator<PlanBuilder> step, String select) {
        return of(operator, List.of(this), (plans, sources) -> step.apply(plans.get(0)), select);
    }

    /** A step after this one that gives just the named terms. */
    Step project(Map<String, Term> columns) {
        List<Expression> expressions = new ArrayList<>();
        List<String> items = new ArrayList<>();
        columns.forEach((name, term) -> {
            expressions.add(term.expression().as(name));
            items.add(term.sql().equals(name) ? name : term.sql() + " AS " + name);
        });
        return then("project", plan -> plan.project(expressions), "SELECT " + String.join(", ", items) + " FROM @0")
                .evaluating(List.copyOf(columns.values()));
    }

    /** A step after this one that keeps the named columns. */
    public Step select(List<String> names) {
        Map<String, Term> columns = new LinkedHashMap<>();
        names.forEach(name -> columns.put(name, Term.column(name, type)));
        return project(columns);
    }

    /** The query that gives one of this step's terms for every row on which the step might evaluate it. */
    public Step valuesOf(Term term) {
        Step rows = inputs.size() == 1
                ? inputs.get(0)
                : of(
                        "cross join",
                        inputs,
                        (plans, sources) -> plans.get(0).crossJoin(plans.get(1)),
                        "SELECT * FROM @0, @1");
        return rows.project(Map.of(name("result", term.rounded()), term));
    }

    /** This step on other inputs; throws a {@code SluiceException} if they lack a column that it reads. */
    public Step on(List<Step> others) {
        List<PlanBuilder> empty =
                others.stream().map(input -> empty(input.type)).toList();
        RowType output = planner.plan(empty, Sources.NONE).outputType();
        return new Step(features, others, planner, sql, terms, simpler, order, data, output);
    }

    Step evaluating(List<Term> evaluated) {
        return new Step(features, inputs, planner, sql, evaluated, simpler, order, data, type);
    }

    Step exercising(List<String> more) {
        List<String> all = Stream.concat(features.stream(), more.stream()).toList();
        return new Step(all, inputs, planner, sql, terms, simpler, order, data, type);
    }

    Step simplifiedBy(Supplier<List<Step>> parts) {
        return new Step(features, inputs, planner, sql, terms, parts, order, data, type);
    }

    Step orderedBy(List<String> columns) {
        return new Step(features, inputs, planner, sql, terms, simpler, columns, data, type);
    }

    public PlanBuilder plan(Sources sources) {
        return planner.plan(inputs.stream().map(input -> input.plan(sources)).toList(), sources);
    }

    /** The whole query in SQL. */
    public String query() {
        String query = sql;
        for (int index = 0; index < inputs.size(); index++) {
            Step input = inputs.get(index);
            String from = input.data == null ? "(\n" + input.query() + ")" : input.data.name();
            query = query.replace("@" + index, from + " AS in" + index);
        }
        return query;
    }

    /** This step and all below it, inputs first. */
    public Stream<Step> steps() {
        return Stream.concat(inputs.stream().flatMap(Step::steps), Stream.of(this));
    }

    /** An estimate from above, but for the few rows that an unnest, a broadcast or a grouping set multiplies. */
    public long mostRows() {
        if (data != null) {
            return Math.max(1, data.rows().size());
        }
        LongStream sizes = inputs.stream().mapToLong(Step::mostRows);
        return sql.contains("JOIN") ? sizes.reduce(1, (one, other) -> one * other) : sizes.sum();
    }

    /** A plan of no rows, which takes no memory to build. */
    static PlanBuilder empty(RowType type) {
        return PlanBuilder.scan(new EncodedTable(new Dataset("none", type, List.of()), 0));
    }

    public static List<String> exactColumns(RowType type) {
        return type.names().stream().filter(name -> !isRounded(name)).toList();
    }

    /** The columns that may be keys. */
    List<String> keyColumns() {
        return exactColumns(type).stream()
                .filter(name -> Parameter.ORDERED.takes(type.type(name)))
                .toList();
    }

    static boolean isRounded(String column) {
        return column.startsWith(ROUNDED);
    }

    static String name(String base, boolean rounded) {
        return rounded ? ROUNDED + base : base;
    }
}

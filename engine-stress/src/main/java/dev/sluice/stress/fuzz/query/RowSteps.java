package dev.sluice.stress.fuzz.query;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.stress.fuzz.data.Choices;
import dev.sluice.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Draws the steps that compute, drop, order or move the rows of one input. One thread. */
final class RowSteps {
    private static final String ALL = "SELECT * FROM @0";

    private final Drawing drawing;
    private final Choices choices;

    RowSteps(Drawing drawing) {
        this.drawing = drawing;
        this.choices = drawing.choices();
    }

    Step filter(Step input) {
        RandomTerms terms = new RandomTerms(drawing, input.type());
        choices.repeat(choices.skewedBelow(3), terms::call);
        Term condition = choices.oneIn(2) ? terms.lenientCondition() : terms.condition();
        return input.then("filter", plan -> plan.filter(condition.expression()), ALL + " WHERE " + condition.sql())
                .evaluating(List.of(condition));
    }

    Step project(Step input) {
        RandomTerms terms = new RandomTerms(drawing, input.type());
        Map<String, Term> columns = new LinkedHashMap<>();
        choices.sample(input.type().names(), choices.between(1, 6))
                .forEach(name -> columns.put(name, Term.column(name, input.type())));
        choices.repeat(choices.between(1, 5), terms::call)
                .forEach(term -> columns.put(drawing.newName(term.rounded()), term));
        return input.project(columns);
    }

    /** The same rows under new names. */
    Step rename(Step input) {
        Map<String, Term> columns = new LinkedHashMap<>();
        input.type()
                .names()
                .forEach(name -> columns.put(drawing.newName(Step.isRounded(name)), Term.column(name, input.type())));
        return input.project(columns);
    }

    Step distinct(Step input) {
        return keysOf(input, choices.between(1, 4))
                .then("distinct", PlanBuilder::distinct, "SELECT DISTINCT * FROM @0");
    }

    /** Ties may come in any order, so only the keys are compared in order. */
    Step order(Step input) {
        List<String> keys = choices.sample(input.keyColumns(), choices.between(1, 4));
        if (keys.isEmpty()) {
            return input;
        }
        Ordering order = Ordering.random(keys, choices);
        String sql = ALL + order.sql();
        Step sorted = switch (choices.below(5)) {
            case 0 ->
                input.then(
                        "local merge",
                        plan -> plan.partialOrderBy(order.array()).localMerge(order.array()),
                        sql);
            case 1 ->
                Step.of(
                        "merge exchange",
                        List.of(input),
                        (plans, sources) -> merged(plans.get(0), order, sources),
                        sql);
            default -> input.then("order by", plan -> plan.orderBy(order.keys()), sql);
        };
        return sorted.orderedBy(keys);
    }

    /** Orders by every column, so that rows which tie are equal. */
    Step limit(Step input) {
        Step keyed = keysOf(input, choices.between(2, 8));
        List<String> keys = keyed.type().names();
        Ordering order = Ordering.random(keys, choices);
        int count = choices.oneIn(30) ? 0 : choices.pick(List.of(1, 2, 5, 20, 300));
        int offset = choices.skewedBelow(6);
        String sql = ALL + order.sql();
        Step limited = switch (choices.below(4)) {
            case 0 -> keyed.then("top-N", plan -> plan.topN(count, order.array()), sql + " LIMIT " + count);
            case 1 ->
                keyed.then("offset", plan -> plan.orderBy(order.keys()).offset(offset), sql + " OFFSET " + offset);
            case 2 ->
                keyed.then(
                        "limit",
                        plan -> plan.partialOrderBy(order.array())
                                .localMerge(order.array())
                                .limit(count, offset),
                        sql + " LIMIT " + count + " OFFSET " + offset);
            default ->
                keyed.then(
                        "top-N",
                        plan -> plan.orderBy(order.keys()).limit(count, offset),
                        sql + " LIMIT " + count + " OFFSET " + offset);
        };
        return limited.orderedBy(keys);
    }

    Step singleRow(Step input) {
        Step column = keysOf(input, 1);
        String name = column.type().name(0);
        Ordering order = Ordering.random(List.of(name), choices);
        int count = choices.pick(List.of(0, 1, 1, 1, 1, 1, 1, 2));
        return column.then("top-N", plan -> plan.topN(count, order.array()), ALL + order.sql() + " LIMIT " + count)
                .then("single row", PlanBuilder::singleRow, "SELECT (" + ALL + ") AS " + name);
    }

    Step unnest(Step input) {
        List<String> containers = Step.exactColumns(input.type()).stream()
                .filter(name -> List.of(Type.Kind.LIST, Type.Kind.MAP)
                        .contains(input.type().type(name).kind()))
                .toList();
        if (containers.isEmpty()) {
            return project(input);
        }
        String column = choices.pick(containers);
        String list = Parameter.MAP.takes(input.type().type(column)) ? "map_entries(" + column + ")" : column;
        String element = drawing.newName(false);
        String position = drawing.newName(false);
        String select = "SELECT *, unnest(" + list + ") AS " + element;
        return choices.oneIn(2)
                ? input.then("unnest", plan -> plan.unnest(column, element), select + " FROM @0")
                : input.then(
                        "unnest",
                        plan -> plan.unnest(column, element, position),
                        select + ", generate_subscripts(" + list + ", 1) AS " + position + " FROM @0");
    }

    Step exchange(Step input) {
        String[] keys = choices.sample(input.keyColumns(), choices.below(3)).toArray(String[]::new);
        int destinations = choices.between(1, 3);
        return switch (choices.below(6)) {
            case 0 -> input.then("gather", PlanBuilder::gather, ALL);
            case 1 ->
                remote(
                        "partitioned output",
                        input,
                        keys.length == 0 ? 1 : destinations,
                        (plan, count) -> plan.partitionedOutput(count, keys),
                        ALL);
            case 2 -> remote("arbitrary output", input, destinations, PlanBuilder::arbitraryOutput, ALL);
            case 3 ->
                remote(
                        "broadcast output",
                        input,
                        destinations,
                        PlanBuilder::broadcastOutput,
                        "SELECT in0.* FROM @0, range(" + destinations + ")");
            default -> input.then("repartition", plan -> plan.repartition(keys), ALL);
        };
    }

    /** So many of the columns that may be keys, or a constant if there is none. */
    Step keysOf(Step input, int count) {
        List<String> keys = choices.sample(input.keyColumns(), count);
        return keys.isEmpty()
                ? input.project(Map.of(drawing.newName(false), Term.literal(1, Type.INTEGER)))
                : input.select(keys);
    }

    private static Step remote(
            String operator,
            Step input,
            int destinations,
            BiFunction<PlanBuilder, Integer, PlanBuilder> output,
            String sql) {
        Step.Planner planner = (plans, sources) -> sources.tasks(
                output.apply(plans.get(0), destinations),
                destinations,
                splits -> PlanBuilder.exchange(plans.get(0).outputType(), splits));
        return Step.of(operator, List.of(input), planner, sql);
    }

    private static PlanBuilder merged(PlanBuilder input, Ordering order, Step.Sources sources) {
        return sources.tasks(
                input.orderBy(order.keys())
                        .partitionedOutput(2, input.outputType().name(0)),
                2,
                splits -> PlanBuilder.mergeExchange(input.outputType(), splits, order.array()));
    }
}

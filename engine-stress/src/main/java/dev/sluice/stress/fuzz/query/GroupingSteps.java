package dev.sluice.stress.fuzz.query;

import static java.util.stream.Collectors.joining;

import dev.sluice.dsl.Expressions;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.stress.fuzz.data.Choices;
import java.util.ArrayList;
import java.util.List;

/** Draws aggregations, by each algorithm. One thread. */
final class GroupingSteps {
    private enum Algorithm {
        HASH("aggregate"),
        STAGED("partial and final aggregate"),
        STREAMING("streaming aggregate"),
        SETS("grouping sets");

        private final String operator;

        Algorithm(String operator) {
            this.operator = operator;
        }
    }

    /** All about an aggregation but its calls. */
    private record Grouping(
            Algorithm algorithm, List<String> keys, Ordering order, List<List<String>> sets, String mask) {}

    private final Drawing drawing;
    private final Choices choices;

    GroupingSteps(Drawing drawing) {
        this.drawing = drawing;
        this.choices = drawing.choices();
    }

    Step aggregate(Step input) {
        List<String> keys = choices.sample(input.keyColumns(), choices.pick(List.of(0, 1, 1, 1, 2, 2, 3)));
        Algorithm algorithm = choices.oneIn(3) ? Algorithm.HASH : choices.pick(List.of(Algorithm.values()));
        if (keys.isEmpty() && algorithm != Algorithm.STAGED) {
            algorithm = Algorithm.HASH;
        }
        List<List<String>> sets = new ArrayList<>(List.of(keys));
        sets.addAll(choices.repeat(choices.between(1, 3), () -> choices.sample(keys, choices.below(keys.size() + 1))));
        Grouping grouping = new Grouping(algorithm, keys, Ordering.random(keys, choices), sets, drawing.newName(false));
        RandomAggregates aggregates = new RandomAggregates(drawing, input);
        return step(input, grouping, choices.repeat(choices.between(1, 4), () -> aggregates.call(true)));
    }

    private static Step step(Step input, Grouping grouping, List<RandomAggregates.Call> calls) {
        List<String> items = new ArrayList<>(grouping.keys);
        List<Aggregate> aggregates = new ArrayList<>();
        for (RandomAggregates.Call call : calls) {
            items.add(call.sql(""));
            aggregates.add(call.aggregate());
        }
        String by = "(" + String.join(", ", grouping.keys) + ")";
        if (grouping.algorithm == Algorithm.SETS) {
            Aggregate mask =
                    Expressions.grouping(grouping.keys.toArray(String[]::new)).as(grouping.mask);
            aggregates.add(mask);
            items.add("grouping" + by + "::INTEGER AS " + grouping.mask);
            by = grouping.sets.stream()
                    .map(set -> "(" + String.join(", ", set) + ")")
                    .collect(joining(", ", "GROUPING SETS (", ")"));
        }
        String sql = "SELECT " + String.join(", ", items) + " FROM @0 GROUP BY " + by;
        return input.then(
                        grouping.algorithm.operator,
                        plan -> plan(plan, grouping, aggregates.toArray(Aggregate[]::new)),
                        sql)
                .evaluating(
                        calls.stream().flatMap(call -> call.terms().stream()).toList())
                .exercising(
                        calls.stream().flatMap(call -> call.features().stream()).toList())
                .simplifiedBy(() -> calls.size() == 1
                        ? List.of()
                        : calls.stream()
                                .map(call -> step(input, grouping, List.of(call)))
                                .toList());
    }

    private static PlanBuilder plan(PlanBuilder input, Grouping grouping, Aggregate[] aggregates) {
        List<String> keys = grouping.keys;
        return switch (grouping.algorithm) {
            case HASH -> input.aggregate(keys, aggregates);
            case STAGED ->
                input.partialAggregate(keys, aggregates).repartition().finalAggregate(keys, aggregates);
            case STREAMING -> input.orderBy(grouping.order.keys()).streamingAggregate(keys, aggregates);
            case SETS -> input.groupingSets(grouping.sets, aggregates);
        };
    }
}

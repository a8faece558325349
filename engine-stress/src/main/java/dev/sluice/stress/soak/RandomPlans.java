package dev.sluice.stress.soak;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.stress.workload.Relation;
import java.util.function.UnaryOperator;

/** Grows random plans, with their answers. Used by the trial's thread. */
final class RandomPlans {
    private static final int MAX_STEPS = 6;

    private final Dice dice;
    private final Sources sources;
    private final TaskGraph graph;
    private final int maxRows;

    RandomPlans(Dice dice, Sources sources, TaskGraph graph, int maxRows) {
        this.dice = dice;
        this.sources = sources;
        this.graph = graph;
        this.maxRows = maxRows;
    }

    Query query(Subject owner) {
        return Query.of(grow(owner, dice.below(MAX_STEPS + 1)));
    }

    private Relation grow(Subject owner, int steps) {
        if (steps == 0) {
            return sources.any(owner);
        }
        if (dice.oneIn(20)) {
            return graph.source(owner, producer -> grow(producer, dice.below(steps)));
        }
        Relation input = grow(owner, steps - 1);
        return dice.oneIn(5)
                ? join(input, grow(owner, dice.below(steps)))
                : step().apply(input);
    }

    private UnaryOperator<Relation> step() {
        Relation.Order order = dice.pick(Relation.Order.values());
        int limit = dice.magnitude(8) - 1;
        int offset = dice.oneIn(2) ? 0 : dice.magnitude(5);
        return switch (dice.below(9)) {
            case 0 -> input -> input.limit(limit, offset);
            case 1 -> input -> input.mergeBy(order);
            default -> drainingStep();
        };
    }

    private UnaryOperator<Relation> drainingStep() {
        Relation.Order order = dice.pick(Relation.Order.values());
        int size = dice.magnitude(10);
        return switch (dice.below(12)) {
            case 0 -> input -> input.keysBelow(size);
            case 1 -> input -> input.withoutMultiplesOf(size);
            case 2 -> input -> input.rekey(size);
            case 3 -> Relation::sumByKey;
            case 4 -> input -> input.sumByKeyAcross(partial -> partial.repartition("key"));
            case 5 -> Relation::countByText;
            case 6 -> dice.oneIn(2) ? Relation::countAll : Relation::countByText;
            case 7 -> input -> input.orderBy(order);
            case 8 -> input -> input.topN(size, order);
            case 9 -> input -> input.moved(PlanBuilder::gather);
            case 10 -> input -> input.moved(PlanBuilder::repartition);
            default -> input -> input.moved(plan -> plan.repartition("text"));
        };
    }

    /** A build side that would multiply the rows past all use is made unique first. */
    private Relation join(Relation probe, Relation build) {
        boolean small = (long) probe.rows().size() * build.rows().size() <= 20L * maxRows;
        return dice.oneIn(3)
                ? probe.joinOnText(small ? build : build.countByText())
                : probe.joinOnKey(small ? build : build.sumByKey());
    }
}

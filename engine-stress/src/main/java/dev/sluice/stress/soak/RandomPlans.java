package dev.sluice.stress.soak;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.stress.workload.Relation;

/** Grows random plans, with their answers. Used by the trial's thread. */
final class RandomPlans {
    private final Dice dice;
    private final Sources sources;
    private final int maxRows;

    RandomPlans(Dice dice, Sources sources, int maxRows) {
        this.dice = dice;
        this.sources = sources;
        this.maxRows = maxRows;
    }

    Relation grow(Subject owner, int steps) {
        if (steps == 0) {
            return sources.any(owner);
        }
        Relation input = grow(owner, steps - 1);
        return dice.oneIn(5) ? join(input, grow(owner, dice.below(steps))) : step(input);
    }

    private Relation step(Relation input) {
        return switch (dice.below(12)) {
            case 0 -> input.keysBelow(dice.magnitude(12));
            case 1 -> input.withoutMultiplesOf(dice.magnitude(4));
            case 2 -> input.rekey(dice.magnitude(10));
            case 3 -> input.sumByKey();
            case 4 -> input.sumByKeyAcross(partial -> partial.repartition("key"));
            case 5 -> dice.oneIn(3) ? input.countAll() : input.countByText();
            case 6 -> input.orderBy(order());
            case 7 -> input.topN(dice.magnitude(8), order());
            case 8 -> input.limit(dice.magnitude(8) - 1, dice.oneIn(2) ? 0 : dice.magnitude(5));
            case 9 -> input.moved(PlanBuilder::gather);
            case 10 -> input.moved(PlanBuilder::repartition);
            default -> input.moved(plan -> plan.repartition("text"));
        };
    }

    /** A build side that would multiply the rows past all use is made unique first. */
    private Relation join(Relation probe, Relation build) {
        boolean small = (long) probe.rows().size() * build.rows().size() <= 20L * maxRows;
        return dice.oneIn(3)
                ? probe.joinOnText(small ? build : build.countByText())
                : probe.joinOnKey(small ? build : build.sumByKey());
    }

    private Relation.Order order() {
        return dice.pick(Relation.Order.values());
    }
}

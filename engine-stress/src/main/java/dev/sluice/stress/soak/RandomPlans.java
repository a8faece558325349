package dev.sluice.stress.soak;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.plan.PlanFragment;
import dev.sluice.stress.workload.Relation;
import dev.sluice.stress.workload.Row;
import dev.sluice.stress.workload.Slice;
import dev.sluice.stress.workload.SlicedTable;
import dev.sluice.task.Task;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Grows random plans, with their answers. Used by the trial's thread. */
final class RandomPlans {
    private static final int MAX_STEPS = 6;
    private static final int MAX_GROUPS = 5;
    private static final String PARTS = "parts";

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
        return switch (dice.below(8)) {
            case 0 -> grouped(owner);
            case 1 -> withBarriers(owner);
            default -> Query.of(grow(owner, dice.below(MAX_STEPS + 1)));
        };
    }

    private Relation grow(Subject owner, int steps) {
        if (steps == 0) {
            return sources.any(owner);
        }
        if (dice.oneIn(20)) {
            return graph.source(owner, producer -> grow(producer, dice.below(steps)));
        }
        Relation input = grow(owner, steps - 1);
        return switch (dice.below(20)) {
            case 0, 1, 2, 3 -> join(input, grow(owner, dice.below(steps)));
            case 4 -> input.unionAll(grow(owner, dice.below(steps)));
            case 5 ->
                input.exceptAll(
                        Relation.values(input.rows().subList(0, input.rows().size() / 2)));
            default -> step().apply(input);
        };
    }

    /** Some groups get no split, and some are ended only with their input. */
    private Query grouped(Subject owner) {
        SlicedTable table = sources.toHandOver(owner);
        int groups = 1 + dice.below(MAX_GROUPS);
        Map<Integer, List<Row>> parts = new TreeMap<>();
        for (Slice slice : table.slices()) {
            int group = dice.below(groups);
            parts.computeIfAbsent(group, first -> new ArrayList<>()).addAll(slice.rows());
            owner.host(task -> task.addSplit(PARTS, group, slice));
        }
        IntStream.range(0, dice.below(groups)).forEach(group -> owner.host(task -> task.noMoreSplits(PARTS, group)));
        owner.host(task -> task.noMoreSplits(PARTS));
        Function<Relation, Relation> steps = chain(this::step);
        if (dice.oneIn(2)) {
            Relation ungrouped = sources.any(owner).sumByKey();
            steps = steps.andThen(probe -> probe.joinOnKey(ungrouped)).andThen(step());
        }
        Relation answer = eachPart(table, parts.values(), steps);
        return new Query(
                PlanFragment.grouped(answer.plan().build(), Set.of(PARTS), groups, 1 + dice.below(groups)), answer);
    }

    private Query withBarriers(Subject owner) {
        SlicedTable table = sources.toHandOver(owner);
        List<List<Row>> stretches = new ArrayList<>(List.of(new ArrayList<>()));
        boolean drained = false;
        for (Slice slice : table.slices()) {
            if (drained) {
                stretches.add(new ArrayList<>());
            }
            stretches.get(stretches.size() - 1).addAll(slice.rows());
            owner.host(task -> task.addSplit(PARTS, slice));
            drained = dice.oneIn(2);
            if (drained) {
                owner.hostAndWait(Task::barrier);
            }
        }
        owner.host(task -> task.noMoreSplits(PARTS));
        return Query.of(eachPart(table, stretches, chain(this::drainingStep)));
    }

    /** One plan, whose answer is that of each part of the table by itself. */
    private static Relation eachPart(
            SlicedTable table, Collection<List<Row>> parts, Function<Relation, Relation> steps) {
        Relation whole = table.scan(PARTS);
        List<Row> rows = parts.stream()
                .flatMap(part -> steps.apply(new Relation(whole.plan(), part, false)).rows().stream())
                .toList();
        return new Relation(steps.apply(whole).plan(), rows, false);
    }

    private Function<Relation, Relation> chain(Supplier<UnaryOperator<Relation>> steps) {
        Function<Relation, Relation> chain = Function.identity();
        for (int left = dice.below(MAX_STEPS / 2 + 1); left > 0; left--) {
            chain = chain.andThen(steps.get());
        }
        return chain;
    }

    private UnaryOperator<Relation> step() {
        Relation.Order order = dice.pick(Relation.Order.values());
        int limit = dice.magnitude(8) - 1;
        int offset = dice.oneIn(2) ? 0 : dice.magnitude(5);
        return switch (dice.below(9)) {
            case 0 -> input -> input.limit(limit, offset);
            case 1 -> input -> input.mergeBy(order);
            case 2 -> Relation::rollUpText;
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

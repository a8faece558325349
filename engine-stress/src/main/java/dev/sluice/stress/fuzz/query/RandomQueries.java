package dev.sluice.stress.fuzz.query;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.stress.fuzz.data.Choices;
import dev.sluice.stress.fuzz.data.Dataset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Draws one query over some tables, a step at a time. One thread. */
public final class RandomQueries {
    /** Bounds the pairs of rows in a join, so that no query takes long. */
    private static final long MOST_PAIRS = 6_000;

    private static final int MOST_STEPS = 5;

    private enum SetOperation {
        UNION_ALL,
        INTERSECT,
        INTERSECT_ALL,
        EXCEPT,
        EXCEPT_ALL;

        PlanBuilder of(PlanBuilder left, PlanBuilder right) {
            return switch (this) {
                case UNION_ALL -> left.unionAll(right);
                case INTERSECT -> left.intersect(right);
                case INTERSECT_ALL -> left.intersectAll(right);
                case EXCEPT -> left.except(right);
                case EXCEPT_ALL -> left.exceptAll(right);
            };
        }
    }

    /** A query, and the values of its plan's parameters. */
    public record Query(Step root, Map<String, @Nullable Object> parameters) {}

    private final List<Dataset> tables;
    private final Choices choices;
    private final Drawing drawing;
    private final RowSteps rows;

    private RandomQueries(List<Dataset> tables, Choices choices) {
        this.tables = tables;
        this.choices = choices;
        this.drawing = new Drawing(choices);
        this.rows = new RowSteps(drawing);
    }

    /** A table is picked as often as it is in the list. */
    public static Query draw(List<Dataset> tables, Choices choices) {
        RandomQueries queries = new RandomQueries(tables, choices);
        Step root = queries.grow(choices.between(1, MOST_STEPS));
        return new Query(choices.oneIn(5) ? queries.rows.order(root) : root, queries.drawing.parameters());
    }

    /** The name of every function that a query may call. */
    public static List<String> functions() {
        return Stream.of(ScalarForms.ALL, RandomAggregates.FORMS, WindowSteps.FORMS)
                .flatMap(List::stream)
                .map(form -> form.name() + "()")
                .distinct()
                .toList();
    }

    private Step grow(int steps) {
        if (steps == 0) {
            return Step.scan(choices.pick(tables));
        }
        int aside = choices.skewedBelow(steps);
        return switch (choices.below(29)) {
            case 0, 1, 2 -> rows.filter(grow(steps - 1));
            case 3, 4, 5, 6, 7 -> join(grow(steps - 1 - aside), grow(aside));
            case 8, 9, 10, 11 -> new GroupingSteps(drawing).aggregate(grow(steps - 1));
            case 12 -> rows.limit(grow(steps - 1));
            case 13 -> choices.oneIn(3) ? rows.singleRow(grow(steps - 1)) : rows.distinct(grow(steps - 1));
            case 14 -> rows.unnest(grow(steps - 1));
            case 15 -> choices.oneIn(4) ? rows.order(grow(steps - 1)) : rows.exchange(grow(steps - 1));
            case 16, 17 -> setOperation(grow(steps - 1 - aside), aside);
            case 18, 19, 20 -> new WindowSteps(drawing, grow(steps - 1)).window();
            case 21 -> new WindowSteps(drawing, grow(steps - 1)).topNPerGroup();
            default -> rows.project(grow(steps - 1));
        };
    }

    private Step join(Step probe, Step build) {
        if (probe.mostRows() * build.mostRows() > MOST_PAIRS) {
            return rows.project(probe);
        }
        boolean apart = Collections.disjoint(probe.type().names(), build.type().names());
        return new JoinSteps(drawing).join(probe, apart ? build : rows.rename(build));
    }

    /** The second input is often a part of the first, since unrelated rows seldom meet. */
    private Step setOperation(Step input, int otherSteps) {
        Step left = rows.keysOf(input, choices.between(1, 3));
        Step right = choices.oneIn(2) ? rows.filter(left) : shapedLike(left, grow(otherSteps));
        SetOperation operation = choices.pick(List.of(SetOperation.values()));
        String keyword = operation.name().replace('_', ' ');
        return Step.of(
                keyword.toLowerCase(Locale.ROOT),
                List.of(left, right),
                (plans, sources) -> operation.of(plans.get(0), plans.get(1)),
                "SELECT * FROM @0 " + keyword + " SELECT * FROM @1");
    }

    private Step shapedLike(Step model, Step input) {
        RandomTerms terms = new RandomTerms(drawing, input.type());
        Map<String, Term> columns = new LinkedHashMap<>();
        model.type().types().forEach(type -> columns.put(drawing.newName(false), terms.of(type)));
        return input.project(columns);
    }
}

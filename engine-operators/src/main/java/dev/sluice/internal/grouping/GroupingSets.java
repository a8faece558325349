package dev.sluice.internal.grouping;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.internal.aggregate.AggregateNode;
import dev.sluice.internal.aggregate.Arguments;
import dev.sluice.internal.aggregate.Call;
import dev.sluice.internal.aggregate.FreshNames;
import dev.sluice.internal.expression.Syntax;
import dev.sluice.internal.project.ProjectNode;
import dev.sluice.internal.tree.Trees;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Plans grouping sets as one aggregation over a copy of the input for each set, in which the keys outside the set are
 * null and a further key numbers the set. Unless an aggregate is DISTINCT, the input is first reduced by all the keys
 * together, so that groups are copied and not rows. One thread.
 */
public final class GroupingSets {
    private static final String GROUPING = "grouping";
    private static final int MAX_CUBE_KEYS = 12;
    private static final int MAX_SETS = 1 << MAX_CUBE_KEYS;

    private final List<List<String>> sets;
    private final List<String> keys;

    private GroupingSets(List<List<String>> sets) {
        checkCount(sets.size());
        this.sets = sets;
        this.keys = sets.stream().flatMap(List::stream).distinct().toList();
    }

    /** Gives the keys, in the order in which the sets first name them, and then the aggregates. */
    public static PlanNode of(PlanNode source, List<List<String>> sets, List<Aggregate> aggregates) {
        return new GroupingSets(sets).plan(source, aggregates);
    }

    public static List<List<String>> rollup(List<String> keys) {
        checkCount(keys.size() + 1);
        return IntStream.rangeClosed(0, keys.size())
                .mapToObj(dropped -> keys.subList(0, keys.size() - dropped))
                .toList();
    }

    public static List<List<String>> cube(List<String> keys) {
        int size = keys.size();
        if (size > MAX_CUBE_KEYS) {
            throw new SluiceException(LIMIT_EXCEEDED, "a cube has at most " + MAX_CUBE_KEYS + " keys");
        }
        return IntStream.range(0, 1 << size)
                .mapToObj(dropped -> IntStream.range(0, size)
                        .filter(key -> (dropped >> (size - 1 - key) & 1) == 0)
                        .mapToObj(keys::get)
                        .toList())
                .toList();
    }

    private static void checkCount(int sets) {
        if (sets == 0) {
            throw new SluiceException(INVALID_ARGUMENT, "there is no grouping set. An empty one gives the total.");
        }
        if (sets > MAX_SETS) {
            throw new SluiceException(LIMIT_EXCEEDED, "an aggregation has at most " + MAX_SETS + " grouping sets");
        }
    }

    private PlanNode plan(PlanNode source, List<Aggregate> all) {
        boolean anyDistinct = all.stream().anyMatch(Aggregate::isDistinct);
        // A seed row must count for nothing: it has null for an intermediate value, or else for a filter.
        List<Aggregate> aggregates = all.stream()
                .filter(aggregate -> !isGrouping(aggregate))
                .map(each -> anyDistinct ? each.as(each.name()).filter(Expression.literal(true)) : each)
                .toList();
        Arguments arguments = new Arguments(source, keys, aggregates);
        PlanNode input = arguments.input();
        List<Call> calls =
                aggregates.stream().map(arguments::callOverDistinctRows).toList();
        FreshNames names = new FreshNames(input.outputType(), all);
        if (!anyDistinct) {
            input = AggregateNode.of(AggregateNode.Step.PARTIAL, input, keys, calls);
        }

        CopiedColumns columns = new CopiedColumns(input.outputType(), names);
        String setNumber = columns.constant("grouping_set", Type.INTEGER);
        List<ExpandNode.Copy> copies = copies(columns, setNumber);
        List<String> allKeys = new ArrayList<>(keys);
        allKeys.add(setNumber);
        List<Expression> output =
                new ArrayList<>(keys.stream().map(Expression::column).toList());
        for (Aggregate aggregate : all) {
            String column = aggregate.name();
            if (isGrouping(aggregate)) {
                column = addGrouping(aggregate, columns, copies);
                allKeys.add(column);
            }
            output.add(Expression.column(column).as(aggregate.name()));
        }
        List<Call> expandedCalls = new ArrayList<>();
        for (Call call : calls) {
            if (!anyDistinct) {
                columns.keep(call.name(), copies);
            }
            expandedCalls.add(anyDistinct ? columns.move(call, copies) : call.merging(call.name()));
        }
        Aggregation aggregation = new Aggregation(expandedCalls, Aggregation.distinctNames(aggregates), names);
        return ProjectNode.of(aggregation.over(new ExpandNode(input, copies, columns.type()), allKeys), output);
    }

    private List<ExpandNode.Copy> copies(CopiedColumns columns, String setNumber) {
        List<ExpandNode.Copy> copies = new ArrayList<>();
        for (List<String> set : sets) {
            ExpandNode.Copy copy = new ExpandNode.Copy(new HashMap<>(), new HashMap<>(), set.isEmpty());
            copy.constants().put(setNumber, copies.size());
            set.forEach(key -> columns.keep(key, List.of(copy)));
            copies.add(copy);
        }
        return copies;
    }

    private static boolean isGrouping(Aggregate aggregate) {
        return aggregate.definition() == null && aggregate.function().equals(GROUPING);
    }

    private String addGrouping(Aggregate call, CopiedColumns columns, List<ExpandNode.Copy> copies) {
        List<String> asked = call.arguments().stream()
                .map(argument -> Trees.of(argument) instanceof Syntax.Column column ? column.name() : null)
                .filter(name -> name != null && keys.contains(name))
                .toList();
        boolean bare =
                !call.isDistinct() && call.condition() == null && call.order().isEmpty();
        if (!bare
                || asked.isEmpty()
                || asked.size() >= Integer.SIZE
                || asked.size() < call.arguments().size()) {
            throw new SluiceException(
                    INVALID_ARGUMENT,
                    "grouping takes 1 to 31 of the keys " + keys + " and nothing else, unlike " + call);
        }
        String column = columns.constant(GROUPING, Type.INTEGER);
        for (int i = 0; i < sets.size(); i++) {
            int bits = 0;
            for (String key : asked) {
                bits = bits << 1 | (sets.get(i).contains(key) ? 0 : 1);
            }
            copies.get(i).constants().put(column, bits);
        }
        return column;
    }
}

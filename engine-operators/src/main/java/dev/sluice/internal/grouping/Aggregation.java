package dev.sluice.internal.grouping;

import dev.sluice.expression.Aggregate;
import dev.sluice.internal.aggregate.AggregateNode;
import dev.sluice.internal.aggregate.Arguments;
import dev.sluice.internal.aggregate.Call;
import dev.sluice.internal.aggregate.FreshNames;
import dev.sluice.plan.PlanNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Plans an aggregation whose aggregates may be DISTINCT.
 *
 * <p>Those take two levels, both of them plain hash aggregations. The first groups by the keys and the distinct
 * arguments, and carries the other aggregates as intermediate values; the second groups by the keys. Where the distinct
 * arguments differ, each row is first expanded into a copy for each, in which the others are null.
 */
public final class Aggregation {
    private final List<Call> calls;
    private final Set<String> distinctNames;
    private final FreshNames names;

    /** Plans calls of which those named are to see each of their inputs once. */
    Aggregation(List<Call> calls, Set<String> distinctNames, FreshNames names) {
        this.calls = calls;
        this.distinctNames = distinctNames;
        this.names = names;
    }

    public static PlanNode of(PlanNode source, List<String> keys, List<Aggregate> aggregates) {
        Arguments arguments = new Arguments(source, keys, aggregates);
        List<Call> calls =
                aggregates.stream().map(arguments::callOverDistinctRows).toList();
        FreshNames names = new FreshNames(arguments.input().outputType(), aggregates);
        return new Aggregation(calls, distinctNames(aggregates), names).over(arguments.input(), keys);
    }

    static Set<String> distinctNames(List<Aggregate> aggregates) {
        return aggregates.stream()
                .filter(Aggregate::isDistinct)
                .map(Aggregate::name)
                .collect(Collectors.toSet());
    }

    PlanNode over(PlanNode input, List<String> keys) {
        List<Reading> readings = calls.stream()
                .filter(this::isDistinct)
                .map(Reading::new)
                .distinct()
                .toList();
        return switch (readings.size()) {
            case 0 -> AggregateNode.of(AggregateNode.Step.COMPLETE, input, keys, calls);
            case 1 -> inTwoLevels(input, keys, calls);
            default -> expanded(input, keys, readings);
        };
    }

    private boolean isDistinct(Call call) {
        return distinctNames.contains(call.name());
    }

    private PlanNode inTwoLevels(PlanNode input, List<String> keys, List<Call> inputCalls) {
        List<Call> carried = new ArrayList<>();
        List<Call> last = new ArrayList<>();
        for (Call call : inputCalls) {
            if (isDistinct(call)) {
                last.add(call);
            } else {
                String state = names.like("state");
                carried.add(call.named(state));
                last.add(call.merging(state));
            }
        }
        List<Call> distinct = inputCalls.stream().filter(this::isDistinct).toList();
        List<String> finerKeys = List.copyOf(Call.columnsOf(keys, distinct));
        PlanNode first = AggregateNode.of(AggregateNode.Step.DISTINCT, input, finerKeys, carried);
        return AggregateNode.of(AggregateNode.Step.COMPLETE, first, keys, last);
    }

    /** Each call gets columns and a mask that only its own copy fills. The plain calls read the first copy. */
    private PlanNode expanded(PlanNode input, List<String> keys, List<Reading> readings) {
        CopiedColumns columns = new CopiedColumns(input.outputType(), names);
        List<ExpandNode.Copy> copies = new ArrayList<>();
        for (int i = 0; i < readings.size(); i++) {
            copies.add(new ExpandNode.Copy(new HashMap<>(), new HashMap<>(), false));
        }
        keys.forEach(key -> columns.keep(key, copies));
        Map<List<Object>, Call> moved = new HashMap<>();
        List<Call> expandedCalls = new ArrayList<>();
        for (Call call : calls) {
            Reading reading = new Reading(call);
            List<ExpandNode.Copy> own = List.of(copies.get(isDistinct(call) ? readings.indexOf(reading) : 0));
            Call like = moved.computeIfAbsent(List.of(reading, isDistinct(call)), key -> columns.move(call, own));
            expandedCalls.add(call.reading(like.inputs(), like.mask()));
        }
        return inTwoLevels(new ExpandNode(input, copies, columns.type()), keys, expandedCalls);
    }

    /** What a call reads. Distinct calls that agree in this share their first level. */
    private record Reading(List<String> inputs, @Nullable String mask) {
        Reading(Call call) {
            this(call.inputs(), call.mask());
        }
    }
}

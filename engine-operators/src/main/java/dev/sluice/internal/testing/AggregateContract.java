package dev.sluice.internal.testing;

import dev.sluice.batch.Batch;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.expression.UserAggregate;
import dev.sluice.internal.memory.Pool;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Calls an aggregate directly, where a failure can be told in its own terms, and then through the engine. Every value that
 * leaves a state passes through a column of its declared type. Used once.
 */
public final class AggregateContract<S> {
    private static final int GROUPINGS = 50;

    private final UserAggregate<S> function;
    private final String subject;
    private final RowType type;
    private final List<List<@Nullable Object>> given;
    private final List<List<Object>> rows = new ArrayList<>();
    private @Nullable Object ofNone;
    private @Nullable Object ofAll;

    public AggregateContract(UserAggregate<S> function, List<? extends List<?>> arguments) {
        List<Type> types = function.argumentTypes();
        this.function = function;
        this.subject = "Aggregate " + function.name();
        this.type = RowType.of(
                IntStream.range(0, types.size())
                        .mapToObj(i -> "argument" + (i + 1))
                        .toList(),
                types);
        this.given = stored(type, arguments);
        for (List<@Nullable Object> row : given) {
            if (row.stream().allMatch(value -> value != null)) {
                rows.add(List.copyOf(row));
            }
        }
        if (rows.size() < 2) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT, "checking how states merge takes at least two rows without a null");
        }
    }

    public void check() {
        Rule.NO_ROWS.check(subject, () -> ofNone = resultOf(function.newState()));
        Rule.TYPES.check(subject, () -> ofAll = resultOf(stateOf(rows)));
        Rule.NEW_STATE.check(subject, () -> expect(ofNone, function.newState(), "a new state, after another got rows"));
        Rule.READ_ONLY.check(subject, () -> {
            S state = stateOf(rows);
            intermediateOf(state);
            expect(ofAll, state, "all rows in one state, after intermediate()");
        });
        Rule.INTERMEDIATE.check(
                subject,
                () -> expect(ofAll, merged(function.newState(), stateOf(rows)), "all rows, merged into a new state"));
        Rule.MERGE.check(subject, this::checkGroupings);
        Rule.NO_ROWS.check(subject, () -> {
            expect(ofNone, merged(function.newState(), function.newState()), "two new states, merged");
            expect(ofAll, merged(stateOf(rows), function.newState()), "a new state, merged into that of all rows");
        });
        Rule.MERGE.check(subject, this::checkInPlans);
    }

    private void checkGroupings() {
        for (int seed = 0; seed < GROUPINGS; seed++) {
            Random random = new Random(seed);
            List<Integer> order =
                    new ArrayList<>(IntStream.range(0, rows.size()).boxed().toList());
            if (seed > 0) {
                Collections.shuffle(order, random);
            }
            StringBuilder grouping = new StringBuilder("the rows of these indexes, merged as ");
            S state = mergedAtRandom(order, 1 + seed / 10, random, grouping);
            expect(ofAll, state, grouping.toString());
        }
    }

    private S mergedAtRandom(List<Integer> indexes, int depth, Random random, StringBuilder grouping) {
        if (depth == 0 || indexes.size() == 1) {
            grouping.append(indexes);
            return stateOf(indexes.stream().map(rows::get).toList());
        }
        int cut = 1 + random.nextInt(indexes.size() - 1);
        S left = mergedAtRandom(indexes.subList(0, cut), depth - 1, random, grouping.append('('));
        S right = mergedAtRandom(indexes.subList(cut, indexes.size()), depth - 1, random, grouping.append(" + "));
        grouping.append(')');
        return merged(left, right);
    }

    /** Two groups have all the rows, and one has only nulls. */
    private void checkInPlans() {
        List<List<@Nullable Object>> input = new ArrayList<>();
        for (List<@Nullable Object> row : given) {
            input.add(inGroup(row, 1));
            input.add(inGroup(row, 2));
        }
        List<List<@Nullable Object>> expected =
                new ArrayList<>(List.of(Arrays.asList(1, ofAll), Arrays.asList(2, ofAll)));
        if (type.size() > 0) {
            input.add(inGroup(Collections.nCopies(type.size(), null), 3));
            expected.add(Arrays.asList(3, ofNone));
        }
        Aggregate call = Aggregate.call(
                function, type.names().stream().map(Expression::column).toArray(Expression[]::new));
        PlanBuilder values =
                PlanBuilder.values(type.and("group", Type.INTEGER), input).repartition();
        modes(values.aggregate(List.of("group"), call)).returnsRows(expected);
        modes(PlanBuilder.values(type, List.of()).aggregate(List.of(), call))
                .returnsRows(List.of(Collections.singletonList(ofNone)));
    }

    private EveryMode modes(PlanBuilder plan) {
        return new Trial(plan.build(), UnaryOperator.identity()).modes(given.size());
    }

    private S stateOf(List<List<Object>> some) {
        S state = function.newState();
        for (List<Object> row : some) {
            function.add(state, row);
            checkSize(state);
        }
        return state;
    }

    private S merged(S state, S other) {
        Object intermediate = intermediateOf(other);
        if (intermediate != null) {
            function.merge(state, intermediate);
            checkSize(state);
        }
        return state;
    }

    private void checkSize(S state) {
        long bytes = function.bytes(state);
        if (bytes < 0) {
            throw Rule.SIZE.finding("bytes() gave " + bytes, null);
        }
    }

    private @Nullable Object intermediateOf(S state) {
        return typed("intermediate()", function.intermediateType(), function.intermediate(state));
    }

    private @Nullable Object resultOf(S state) {
        return typed("result()", function.resultType(), function.result(state));
    }

    private void expect(@Nullable Object expected, S state, String how) {
        List<@Nullable Object> wanted = Collections.singletonList(expected);
        List<@Nullable Object> actual = Collections.singletonList(resultOf(state));
        if (RowComparison.difference(List.of(wanted), List.of(actual), true).isPresent()) {
            throw new AssertionError(how + ": the result should be " + Arrays.deepToString(wanted.toArray())
                    + " but is " + Arrays.deepToString(actual.toArray()));
        }
    }

    private static @Nullable Object typed(String method, Type type, @Nullable Object value) {
        try {
            return stored(RowType.of("value", type), List.of(Collections.singletonList(value)))
                    .get(0)
                    .get(0);
        } catch (SluiceException e) {
            throw Rule.TYPES.finding(method + " gave a value that is not a " + type + ": " + e.getMessage(), e);
        }
    }

    private static List<List<@Nullable Object>> stored(RowType type, List<? extends List<?>> rows) {
        try (Pool pool = Pool.standalone("contract");
                Batch batch = Batch.ofRows(pool, type, rows)) {
            return batch.toRows();
        }
    }

    private static List<@Nullable Object> inGroup(List<@Nullable Object> row, int group) {
        List<@Nullable Object> longer = new ArrayList<>(row);
        longer.add(group);
        return longer;
    }
}

package dev.sluice.dsl;

import dev.sluice.connector.Table;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.expression.SortKey;
import dev.sluice.expression.WindowFunction;
import dev.sluice.internal.aggregate.AggregateNode;
import dev.sluice.internal.exchange.LocalExchangeNode;
import dev.sluice.internal.expand.UnnestNode;
import dev.sluice.internal.grouping.Aggregation;
import dev.sluice.internal.grouping.GroupingSets;
import dev.sluice.internal.join.HashJoinNode;
import dev.sluice.internal.join.merge.MergeJoinNode;
import dev.sluice.internal.limit.LimitNode;
import dev.sluice.internal.limit.SingleRowNode;
import dev.sluice.internal.merge.LocalMergeNode;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.output.PartitionedOutputNode;
import dev.sluice.internal.project.FilterNode;
import dev.sluice.internal.project.ProjectNode;
import dev.sluice.internal.remote.ExchangeNode;
import dev.sluice.internal.scan.ScanNode;
import dev.sluice.internal.set.SetOperations;
import dev.sluice.internal.sort.OrderByNode;
import dev.sluice.internal.sort.PartialOrderByNode;
import dev.sluice.internal.sort.TopNNode;
import dev.sluice.internal.streaming.StreamingAggregateNode;
import dev.sluice.internal.task.DeepStack;
import dev.sluice.internal.task.PlanSize;
import dev.sluice.internal.values.ValuesNode;
import dev.sluice.internal.window.TopNPerGroupNode;
import dev.sluice.internal.window.WindowNode;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Builds a plan a step at a time. Immutable: each call returns a new builder, so one can be the start of many plans.
 *
 * <p>Each call checks its names and types, so a mistake throws at the line that made it. Steps insert the stages that
 * parallel execution needs, and the number of drivers never changes an answer. Columns that nothing reads are dropped,
 * and filters and join keys are pushed into scans; join order and build sides are the caller's choice.
 */
public final class PlanBuilder {
    private final PlanNode node;
    private final PlanSize size;

    private PlanBuilder(PlanSize size) {
        this.node = size.plan();
        this.size = size;
    }

    /** Reads a table, through the splits that it lists. The table stays the caller's, to close if it needs that. */
    public static PlanBuilder scan(Table table) {
        return from(ScanNode.of(table, null));
    }

    /** Reads the splits of a table that the host adds to the task under the name {@code splitInput}. */
    public static PlanBuilder scan(Table table, String splitInput) {
        return from(ScanNode.of(table, splitInput));
    }

    /** Gives literal rows, in order. Their values are of the classes that {@link dev.sluice.type.Type.Kind} names. */
    public static PlanBuilder values(RowType type, List<? extends List<?>> rows) {
        return from(new ValuesNode(type, rows));
    }

    /** Reads other tasks' rows, from the {@link dev.sluice.exchange.RemoteSplit}s that the host adds as {@code splitInput}. */
    public static PlanBuilder exchange(RowType type, String splitInput) {
        return from(ExchangeNode.unordered(type, splitInput));
    }

    /** Like {@link #exchange}, for tasks that each give their rows in this order, which it keeps. */
    public static PlanBuilder mergeExchange(RowType type, String splitInput, SortKey... keys) {
        return from(ExchangeNode.merging(type, splitInput, List.of(keys)));
    }

    /** Goes on from a plan that is already built, or from a node of one's own. */
    public static PlanBuilder from(PlanNode plan) {
        return new PlanBuilder(PlanSize.of(plan));
    }

    /** Adds a node of one's own, made from the plan so far. */
    public PlanBuilder then(UnaryOperator<PlanNode> step) {
        return from(Objects.requireNonNull(step.apply(build()), "the step returned null"));
    }

    /** Keeps the rows for which the predicate is true. */
    public PlanBuilder filter(Expression predicate) {
        return next(FilterNode.of(node, predicate));
    }

    /** Gives just these columns, each under its {@link Expression#name}. */
    public PlanBuilder project(Expression... columns) {
        return project(List.of(columns));
    }

    public PlanBuilder project(List<Expression> columns) {
        return next(ProjectNode.of(node, List.copyOf(columns)));
    }

    /** Gives just the named columns, in that order. */
    public PlanBuilder select(String... columns) {
        return project(Arrays.stream(columns).map(Expression::column).toList());
    }

    /** Gives a row for each distinct value of the keys, with the keys and then the aggregates; without keys, one row. */
    public PlanBuilder aggregate(List<String> keys, Aggregate... aggregates) {
        return aggregate(keys, List.of(aggregates));
    }

    public PlanBuilder aggregate(List<String> keys, List<Aggregate> aggregates) {
        return next(Aggregation.of(node, List.copyOf(keys), List.copyOf(aggregates)));
    }

    /** Gives each different row once. */
    public PlanBuilder distinct() {
        List<String> columns = outputType().names();
        return columns.isEmpty() ? limit(1) : aggregate(columns);
    }

    /**
     * Aggregates by each set of keys in turn. The result has every key, null in the rows of a set that lacks it, and then
     * the aggregates, among which may be {@link Expressions#grouping}. An empty set has its row even for no input.
     */
    public PlanBuilder groupingSets(List<List<String>> sets, Aggregate... aggregates) {
        return next(GroupingSets.of(node, sets.stream().map(List::copyOf).toList(), List.of(aggregates)));
    }

    /**
     * Like {@link #aggregate}, for rows whose equal keys are neighbours, as after {@link #orderBy}. It holds one group at
     * a time and keeps their order.
     */
    public PlanBuilder streamingAggregate(List<String> keys, Aggregate... aggregates) {
        return next(StreamingAggregateNode.of(node, List.copyOf(keys), List.of(aggregates)));
    }

    /**
     * The first half of {@link #aggregate}, for hosts that place their own exchanges. It gives the keys and each
     * aggregate's intermediate form, and may give a key many times.
     */
    public PlanBuilder partialAggregate(List<String> keys, Aggregate... aggregates) {
        return next(AggregateNode.partial(node, List.copyOf(keys), List.of(aggregates)));
    }

    /** The second half of {@link #aggregate}: merges what {@link #partialAggregate} gave for the same arguments. */
    public PlanBuilder finalAggregate(List<String> keys, Aggregate... aggregates) {
        return next(AggregateNode.merge(node, List.copyOf(keys), List.of(aggregates)));
    }

    /**
     * Pairs each row with every row of {@code build} that has an equal key; null keys match nothing. The build side is
     * held in memory, so make it the smaller one. The result has this side's columns and then those of {@code build},
     * and a key with the same name on both sides only once.
     */
    public PlanBuilder join(PlanBuilder build, String key, String buildKey) {
        return join(build, List.of(key), List.of(buildKey));
    }

    public PlanBuilder join(PlanBuilder build, List<String> keys, List<String> buildKeys) {
        return join(Join.inner(build).on(keys, buildKeys));
    }

    /** Joins this plan, as the probe side, in any way that a {@link Join} describes. Its build side is held in memory. */
    public PlanBuilder join(Join join) {
        return next(HashJoinNode.of(node, join.build.node, join.spec), join.build);
    }

    /**
     * Like {@link #join(Join)}, for two sides that are sorted by the keys, ascending with nulls last. It holds only the
     * build rows of one key, and gives its rows in the same order. Input that is not sorted fails the task.
     */
    public PlanBuilder mergeJoin(Join join) {
        return next(MergeJoinNode.of(node, join.build.node, join.spec), join.build);
    }

    /** Pairs each row with every row of {@code build}, which is held in memory. One such row becomes constants. */
    public PlanBuilder crossJoin(PlanBuilder build) {
        return join(Join.inner(build));
    }

    /** Orders the rows. Filters, projections and limits that follow keep the order. */
    public PlanBuilder orderBy(SortKey... keys) {
        return orderBy(List.of(keys));
    }

    public PlanBuilder orderBy(List<SortKey> keys) {
        return next(OrderByNode.of(node, List.copyOf(keys)));
    }

    /** The first {@code count} rows in this order, in memory that grows only with {@code count}. */
    public PlanBuilder topN(long count, SortKey... keys) {
        return next(TopNNode.of(node, List.of(keys), count));
    }

    /**
     * Adds a column for each function, computed from the rows that have the same partition keys, in this order. Either
     * list may be empty. The result is in no particular order.
     */
    public PlanBuilder window(List<String> partitionKeys, List<SortKey> order, WindowFunction... functions) {
        return window(partitionKeys, order, List.of(functions));
    }

    public PlanBuilder window(List<String> partitionKeys, List<SortKey> order, List<WindowFunction> functions) {
        return next(WindowNode.of(node, List.copyOf(partitionKeys), List.copyOf(order), List.copyOf(functions)));
    }

    /** The first {@code count} rows in this order of each group of equal keys, in memory that grows only with those. */
    public PlanBuilder topNPerGroup(List<String> keys, List<SortKey> order, long count) {
        return next(TopNPerGroupNode.of(node, List.copyOf(keys), List.copyOf(order), count, null));
    }

    /** Keeps the rows whose {@code row_number}, {@code rank} or {@code dense_rank} is at most {@code count}, and adds it. */
    public PlanBuilder topNPerGroup(List<String> keys, List<SortKey> order, long count, WindowFunction ranking) {
        return next(TopNPerGroupNode.of(node, List.copyOf(keys), List.copyOf(order), count, ranking));
    }

    /** The first {@code count} rows, or any {@code count} if they have no order. Upstream work stops once they are found. */
    public PlanBuilder limit(long count) {
        return limit(count, 0);
    }

    /** Like {@link #limit(long)}, after skipping {@code offset} rows. */
    public PlanBuilder limit(long count, long offset) {
        return next(LimitNode.of(node, offset, count));
    }

    /** All but the first {@code count} rows. */
    public PlanBuilder offset(long count) {
        return limit(Long.MAX_VALUE, count);
    }

    /** Exactly one row, as a scalar subquery has: nulls if there is none, and {@code TOO_MANY_ROWS} if there are more. */
    public PlanBuilder singleRow() {
        return next(new SingleRowNode(node));
    }

    /** A row for each element of a list or map, with the element added as a column. A null or empty one gives none. */
    public PlanBuilder unnest(String column, String elementName) {
        return next(UnnestNode.of(node, column, elementName, null));
    }

    /** Like {@link #unnest(String, String)}, with the element's position, from 1, as one more column. */
    public PlanBuilder unnest(String column, String elementName, String positionName) {
        return next(UnnestNode.of(node, column, elementName, positionName));
    }

    /** These rows and the other's, in no order. In all set operations columns pair by position and keep these names. */
    public PlanBuilder unionAll(PlanBuilder other) {
        return next(SetOperations.unionAll(List.of(node, other.node)), other);
    }

    /** The distinct rows that the other has too. Nulls equal each other here. */
    public PlanBuilder intersect(PlanBuilder other) {
        return next(SetOperations.intersect(node, other.node, false), other);
    }

    /** Each row as often as the side that has it least. */
    public PlanBuilder intersectAll(PlanBuilder other) {
        return next(SetOperations.intersect(node, other.node, true), other);
    }

    /** The distinct rows that the other lacks. Nulls equal each other here. */
    public PlanBuilder except(PlanBuilder other) {
        return next(SetOperations.except(node, other.node, false), other);
    }

    /** Each row as many more times as this side has it than the other. */
    public PlanBuilder exceptAll(PlanBuilder other) {
        return next(SetOperations.except(node, other.node, true), other);
    }

    /** Moves all rows to one driver. */
    public PlanBuilder gather() {
        return next(LocalExchangeNode.gather(node));
    }

    /** Spreads the rows over all drivers: equal keys to the same driver or, without keys, batches in turn. */
    public PlanBuilder repartition(String... keys) {
        return next(
                keys.length == 0 ? LocalExchangeNode.roundRobin(node) : LocalExchangeNode.hash(node, List.of(keys)));
    }

    /** Orders the rows of each driver apart from the others', for a {@link #localMerge}. */
    public PlanBuilder partialOrderBy(SortKey... keys) {
        return next(new PartialOrderByNode(node, List.of(keys)));
    }

    /** Moves all rows to one driver, in this order. Each driver must already give its own in that order. */
    public PlanBuilder localMerge(SortKey... keys) {
        return next(LocalMergeNode.of(node, List.of(keys)));
    }

    /**
     * Sends the rows to other tasks, those with equal keys to the same destination; one destination needs no key. It ends
     * the plan, whose task is made by {@link dev.sluice.exchange.OutputBuffers} and has no results of its own.
     */
    public PlanBuilder partitionedOutput(int destinations, String... keys) {
        return next(PartitionedOutputNode.partitioned(node, destinations, List.of(keys)));
    }

    /** Like {@link #partitionedOutput}, but every destination gets every row. */
    public PlanBuilder broadcastOutput(int destinations) {
        return next(PartitionedOutputNode.broadcast(node, destinations));
    }

    /** Like {@link #partitionedOutput}, but rows go to whichever destination asks first. */
    public PlanBuilder arbitraryOutput(int destinations) {
        return next(PartitionedOutputNode.arbitrary(node, destinations));
    }

    /** The columns of the plan so far. */
    public RowType outputType() {
        return node.outputType();
    }

    /** The plan: an immutable value that any number of tasks may run at once. */
    public PlanNode build() {
        return DeepStack.call(
                size, () -> BuiltInNode.prune(node, Set.copyOf(node.outputType().names())));
    }

    /** A step measures only the nodes that it adds, or a long chain would take quadratic time. */
    private PlanBuilder next(PlanNode step) {
        return new PlanBuilder(PlanSize.of(step, size));
    }

    private PlanBuilder next(PlanNode step, PlanBuilder other) {
        return new PlanBuilder(PlanSize.of(step, size, other.size));
    }
}

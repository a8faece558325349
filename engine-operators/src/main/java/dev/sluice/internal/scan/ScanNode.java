package dev.sluice.internal.scan;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.internal.filter.ColumnOrder;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.operator.Shared;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.plan.SplitQueue;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a table, on as many drivers as the task has, and applies the column filters that were pushed into it. */
public final class ScanNode implements BuiltInNode {
    private final Table table;
    private final @Nullable String splitInput;
    private final ScanSpec spec;

    private ScanNode(Table table, @Nullable String splitInput, ScanSpec spec) {
        this.table = table;
        this.splitInput = splitInput;
        this.spec = spec;
    }

    /** A scan of the splits that the host adds under {@code splitInput} or, without one, of those the table lists. */
    public static ScanNode of(Table table, @Nullable String splitInput) {
        RowType type = table.rowType();
        return new ScanNode(
                table,
                splitInput,
                new ScanSpec(table.name(), type, type, List.of(), List.of(), List.of(), Long.MAX_VALUE));
    }

    public Table table() {
        return table;
    }

    /** A scan that gives only rows that pass {@code filters} and {@code orders}, and only {@code outputColumns}. */
    public ScanNode filtered(List<ColumnFilter> filters, List<ColumnOrder> orders, Set<String> outputColumns) {
        List<ColumnFilter> all = concat(spec.filters(), filters);
        List<ColumnOrder> allOrders = concat(spec.orders(), orders);
        Set<String> read = new LinkedHashSet<>(outputColumns);
        read.addAll(testedColumns(all, allOrders));
        spec.runtimeFilters().forEach(filter -> read.add(filter.column()));
        return with(new ScanSpec(
                spec.tableName(),
                keep(spec.readType(), read),
                keep(spec.outputType(), outputColumns),
                all,
                allOrders,
                spec.runtimeFilters(),
                spec.limit()));
    }

    /** A scan that tells its table that {@code rows} rows are enough. */
    public ScanNode limited(long rows) {
        return with(spec.with(spec.runtimeFilters(), rows));
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        return filtered(List.of(), List.of(), needed);
    }

    @Override
    public PlanNode accept(RuntimeFilter filter) {
        filter.source().noteScan();
        return with(spec.with(concat(spec.runtimeFilters(), List.of(filter)), spec.limit()));
    }

    @Override
    public RowType outputType() {
        return spec.outputType();
    }

    @Override
    public List<PlanNode> sources() {
        return List.of();
    }

    @Override
    public Optional<String> splitInput() {
        return Optional.ofNullable(splitInput);
    }

    @Override
    public String label() {
        return "Scan[" + spec.tableName()
                + listed(", filtered on ", testedColumns(spec.filters(), spec.orders()))
                + listed(
                        ", join filters on ",
                        spec.runtimeFilters().stream()
                                .map(RuntimeFilter::column)
                                .toList())
                + "]";
    }

    @Override
    public boolean canDrain() {
        return splitInput != null;
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        TableSnapshot snapshot = builder.snapshot(table);
        ScanSpec scan = builder.isGrouped() ? spec : spec.withoutFiltersOfGroups();
        Shared<SplitQueue> queue = splitInput != null
                ? builder.hostSplits()
                : builder.listedSplits(asker -> Objects.requireNonNull(
                        snapshot.splits(ScanRequest.polled(scan, asker)), "TableSnapshot.splits returned null"));
        Shared<ScanSplits> splits = builder.share(node -> new ScanSplits(node.task(), queue));
        return builder.start(
                builder.maxDrivers(), "TableScan", context -> new TableScan(context, scan, snapshot, splits));
    }

    private ScanNode with(ScanSpec changed) {
        return new ScanNode(table, splitInput, changed);
    }

    private static List<String> testedColumns(List<ColumnFilter> filters, List<ColumnOrder> orders) {
        List<String> columns = new ArrayList<>();
        filters.forEach(filter -> columns.add(filter.column()));
        orders.forEach(order -> columns.addAll(List.of(order.left(), order.right())));
        return columns;
    }

    private static RowType keep(RowType type, Collection<String> columns) {
        return type.select(type.names().stream().filter(columns::contains).toList());
    }

    private static String listed(String heading, List<String> columns) {
        return columns.isEmpty() ? "" : heading + String.join(", ", new LinkedHashSet<>(columns));
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        List<T> all = new ArrayList<>(first);
        all.addAll(second);
        return List.copyOf(all);
    }
}

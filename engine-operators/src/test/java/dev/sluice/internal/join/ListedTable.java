package dev.sluice.internal.join;

import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ColumnFilter;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Literal rows, in several splits. It applies every range and membership filter that it is told of, says so, and keeps them. */
final class ListedTable implements Table {
    final List<ColumnFilter> filtersSeen = new CopyOnWriteArrayList<>();
    final Set<String> columnsRead = ConcurrentHashMap.newKeySet();
    final AtomicLong rowsGiven = new AtomicLong();

    private final RowType type;
    private final List<Part> parts = new ArrayList<>();

    record Part(List<? extends List<?>> rows) implements Split {}

    ListedTable(RowType type, List<? extends List<?>> rows) {
        this.type = type;
        int partRows = rows.size() / 3 + 1;
        for (int from = 0; from < rows.size(); from += partRows) {
            parts.add(new Part(rows.subList(from, Math.min(rows.size(), from + partRows))));
        }
    }

    /** A BIGINT column of {@code count} multiples of {@code step}, from 0. */
    static ListedTable multiples(String column, int count, long step) {
        return new ListedTable(
                RowType.of(column, Type.BIGINT),
                LongStream.range(0, count).mapToObj(i -> List.of(i * step)).toList());
    }

    PlanBuilder scan() {
        return PlanBuilder.scan(this);
    }

    @Override
    public RowType rowType() {
        return type;
    }

    @Override
    public TableSnapshot snapshot() {
        return new TableSnapshot() {
            @Override
            public SplitSource splits(ScanContext scan) {
                return SplitSource.of(parts);
            }

            @Override
            public boolean enforces(ColumnFilter filter) {
                return filter instanceof ColumnFilter.Membership
                        || (filter instanceof ColumnFilter.Range range
                                && range.lowInclusive()
                                && range.highInclusive());
            }

            @Override
            public BatchSource open(Split split, ScanContext scan) {
                Queue<Part> unread = new ArrayDeque<>(List.of((Part) split));
                return () -> unread.isEmpty() ? null : read(unread.remove(), scan);
            }
        };
    }

    private Batch read(Part part, ScanContext scan) {
        columnsRead.addAll(scan.columns().names());
        try (Batch batch = Batch.ofRows(scan.memory(), type, part.rows())) {
            int[] rows = IntStream.range(0, batch.rowCount()).toArray();
            for (ColumnFilter filter : scan.filters()) {
                filtersSeen.add(filter);
                try (Column values = batch.column(filter.column())) {
                    rows = apply(filter, values, rows);
                }
            }
            rowsGiven.addAndGet(rows.length);
            return batch.select(rows);
        }
    }

    private static int[] apply(ColumnFilter filter, Column values, int[] rows) {
        if (filter instanceof ColumnFilter.Membership membership) {
            return Arrays.copyOf(rows, membership.keep(values, rows, rows.length));
        }
        ColumnFilter.Range range = (ColumnFilter.Range) filter;
        return Arrays.stream(rows)
                .filter(row -> !values.isNull(row)
                        && inOrder(range.low(), values.get(row))
                        && inOrder(values.get(row), range.high()))
                .toArray();
    }

    /** Throws if a bound is not of the column's own class. */
    @SuppressWarnings("unchecked")
    private static boolean inOrder(Object first, Object second) {
        return first == null || second == null || ((Comparable<Object>) first).compareTo(second) <= 0;
    }
}

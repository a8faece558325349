package dev.sluice.internal.table;

import dev.sluice.connector.TableStatistics;
import dev.sluice.type.RowType;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The statistics of a memory table, which surveys a column when first asked about it. It holds no rows, and the table
 * drops it with every change, so none of its figures is older than it is. Thread-safe.
 */
final class ContentsStatistics implements TableStatistics {
    private final RowType type;
    private final TableContents contents;
    private final Map<String, ColumnSurvey.Figures> columns = new ConcurrentHashMap<>();

    ContentsStatistics(RowType type, TableContents contents) {
        this.type = type;
        this.contents = contents;
    }

    @Override
    public OptionalLong rowCount() {
        return OptionalLong.of(contents.total(Segment::rowCount));
    }

    @Override
    public OptionalLong distinctCount(String column) {
        return OptionalLong.of(figures(column).distinct());
    }

    @Override
    public Optional<Object> min(String column) {
        return figures(column).min();
    }

    @Override
    public Optional<Object> max(String column) {
        return figures(column).max();
    }

    private ColumnSurvey.Figures figures(String column) {
        return columns.computeIfAbsent(column, name -> {
            try (SegmentSnapshot rows = contents.snapshot()) {
                return ColumnSurvey.of(rows.segments(), type.indexOf(name), type.type(name), ColumnSurvey.BUDGET_BYTES);
            }
        });
    }
}

package dev.sluice.formats.internal.parquet.metadata;

import static dev.sluice.error.ErrorCode.MALFORMED_FILE;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.parquet.layout.Chunk;
import dev.sluice.formats.internal.parquet.layout.Chunk.Extent;
import dev.sluice.formats.internal.parquet.layout.Field;
import dev.sluice.formats.internal.parquet.layout.RowGroupPlan;
import dev.sluice.formats.internal.parquet.layout.RowGroupPlan.Rows;
import dev.sluice.formats.internal.parquet.layout.Thrift;
import dev.sluice.formats.internal.parquet.metadata.StoredGroup.StoredChunk;
import dev.sluice.formats.internal.storage.Range;
import dev.sluice.type.RowType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;

/**
 * Works out what one scan reads of one row group: all of it, less what the page indexes rule out. For one thread at a time.
 */
final class GroupPlanner {
    private final ParquetFile file;
    private final StoredGroup group;
    private final List<Field> fields;
    private final List<Field.Leaf> leaves;
    private final List<Condition> conditions;
    private final Map<Field.Leaf, Pages> pages = new HashMap<>();
    private final Map<Field.Leaf, ColumnIndex> columnIndexes = new HashMap<>();
    private final List<Index> indexes = new ArrayList<>();

    /** Bytes to fetch and hand to {@link #accept}: a column index if they have statistics, or else an offset index. */
    record Index(Range bytes, Field.Leaf leaf, boolean hasStatistics) {}

    GroupPlanner(ParquetFile file, StoredGroup group, RowType columns, List<Condition> conditions) {
        this.file = file;
        this.group = group;
        this.fields = columns.names().stream().map(file.schema()::field).toList();
        this.leaves = fields.stream().flatMap(field -> field.leaves().stream()).toList();
        this.conditions = conditions;
        leaves.forEach(leaf -> group.checkCodec(file.file(), leaf));
        List<Field.Leaf> tested =
                conditions.stream().map(Condition::leaf).distinct().toList();
        for (Field.Leaf leaf : tested) {
            StoredChunk chunk = group.chunk(leaf);
            if (chunk.columnIndex() != null && chunk.offsetIndex() != null) {
                indexes.add(new Index(chunk.columnIndex(), leaf, true));
            }
        }
        if (!indexes.isEmpty()) {
            Stream.concat(tested.stream(), leaves.stream()).distinct().forEach(this::wantOffsets);
        }
    }

    /** The indexes that could spare some reading. There are none unless a filter's column has one. */
    List<Index> indexes() {
        return indexes;
    }

    void accept(Index index, ByteArrayInputStream bytes) {
        Field.Leaf leaf = index.leaf;
        try {
            if (index.hasStatistics) {
                columnIndexes.put(leaf, Thrift.read(bytes, new ColumnIndex()));
            } else {
                pages.put(
                        leaf,
                        new Pages(
                                Thrift.read(bytes, new OffsetIndex()),
                                group.chunk(leaf).bytes(),
                                group.rows()));
            }
        } catch (IOException e) {
            throw new SluiceException(MALFORMED_FILE, "the page index cannot be read: " + e.getMessage())
                    .in(group.place(file.file(), leaf));
        }
    }

    /** The plan by the indexes accepted so far. It may have no rows. */
    RowGroupPlan plan() {
        List<Rows> all = List.of(new Rows(0, group.rows()));
        List<Rows> rows = without(conditions.stream()
                .flatMap(this::ruledOut)
                .sorted(Comparator.comparingLong(Rows::from))
                .toList());
        Map<Integer, Chunk> chunks = new HashMap<>();
        for (Field.Leaf leaf : leaves) {
            StoredChunk chunk = group.chunk(leaf);
            Pages located = rows.equals(all) ? null : pages.get(leaf);
            chunks.put(
                    leaf.index(),
                    new Chunk(
                            chunk.codec(),
                            located == null ? List.of(new Extent(chunk.bytes(), 0)) : located.extents(rows)));
        }
        return new RowGroupPlan(group.ordinal(), fields, chunks, rows);
    }

    private void wantOffsets(Field.Leaf leaf) {
        Range bytes = group.chunk(leaf).offsetIndex();
        if (bytes != null) {
            indexes.add(new Index(bytes, leaf, false));
        }
    }

    private Stream<Rows> ruledOut(Condition condition) {
        ColumnIndex index = columnIndexes.get(condition.leaf());
        Pages located = pages.get(condition.leaf());
        if (index == null || located == null || !StatisticsReader.covers(index, located.count())) {
            return Stream.empty();
        }
        StatisticsReader statistics = file.statistics().get(condition.leaf().index());
        List<Rows> ruledOut = new ArrayList<>();
        for (int page = 0; page < located.count(); page++) {
            Rows rows = located.rows(page);
            if (rows.from() < rows.to()
                    && !condition.mayMatch(statistics.ofPage(index, page, rows.to() - rows.from()))) {
                ruledOut.add(rows);
            }
        }
        return ruledOut.stream();
    }

    /** The group's rows outside some ranges, which are sorted by their starts and may overlap. */
    private List<Rows> without(List<Rows> ruledOut) {
        List<Rows> left = new ArrayList<>();
        long from = 0;
        for (Rows gap : ruledOut) {
            if (from < gap.from()) {
                left.add(new Rows(from, gap.from()));
            }
            from = Math.max(from, gap.to());
        }
        if (from < group.rows()) {
            left.add(new Rows(from, group.rows()));
        }
        return left;
    }
}

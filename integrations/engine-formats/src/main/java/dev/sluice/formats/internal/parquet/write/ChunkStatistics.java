package dev.sluice.formats.internal.parquet.write;

import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.internal.column.columnindex.ColumnIndexBuilder;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The statistics and the column index of one chunk. For one thread at a time.
 *
 * <p>Bounds may not be NaN, and readers that sort NaN last skip rows by the bounds of the other values. So a chunk with a
 * NaN has none.
 */
final class ChunkStatistics {
    private static final int BOUND_BYTES = 64;

    /** Some values cannot be cut short, such as an upper bound of bytes that are all 0xFF. */
    private static final int MAX_BOUND_BYTES = 1024;

    private final Leaf leaf;
    private final PrimitiveType type;
    private final Statistics<?> chunk;
    private final ColumnIndexBuilder index;
    private long nans;
    private boolean bounded;
    private boolean exact = true;

    ChunkStatistics(Leaf leaf) {
        this.leaf = leaf;
        this.type = leaf.ordering();
        this.chunk = newPage();
        this.index = ColumnIndexBuilder.getBuilder(type, MAX_BOUND_BYTES);
        this.bounded = leaf.isOrdered();
    }

    Statistics<?> newPage() {
        return Statistics.createStats(type);
    }

    void addNans(int count) {
        nans += count;
        bounded &= count == 0;
    }

    void addPage(Statistics<?> page) {
        Statistics<?> brief = leaf.physical() == PrimitiveTypeName.BINARY ? cutShort(page) : page;
        if (bounded) {
            chunk.mergeStatistics(brief);
            index.add(brief);
        } else {
            chunk.incrementNumNulls(page.getNumNulls());
        }
    }

    org.apache.parquet.format.Statistics ofChunk() {
        var statistics = new org.apache.parquet.format.Statistics().setNull_count(chunk.getNumNulls());
        if (leaf.type().isFloatingPoint()) {
            statistics.setNan_count(nans);
        }
        if (bounded && chunk.hasNonNullValue()) {
            statistics.setMin_value(chunk.getMinBytes()).setIs_min_value_exact(exact);
            statistics.setMax_value(chunk.getMaxBytes()).setIs_max_value_exact(exact);
        }
        return statistics;
    }

    @Nullable
    ColumnIndex ofPages() {
        var pages = bounded ? index.build() : null;
        if (pages == null) {
            return null;
        }
        return new ColumnIndex(
                        pages.getNullPages(),
                        pages.getMinValues(),
                        pages.getMaxValues(),
                        BoundaryOrder.valueOf(pages.getBoundaryOrder().name()))
                .setNull_counts(pages.getNullCounts());
    }

    private Statistics<?> cutShort(Statistics<?> page) {
        if (!(page.genericGetMin() instanceof Binary min && page.genericGetMax() instanceof Binary max)
                || Math.max(min.length(), max.length()) <= BOUND_BYTES) {
            return page;
        }
        BinaryTruncator truncator = BinaryTruncator.getTruncator(type);
        Statistics<?> brief = newPage();
        brief.incrementNumNulls(page.getNumNulls());
        for (Binary bound :
                new Binary[] {truncator.truncateMin(min, BOUND_BYTES), truncator.truncateMax(max, BOUND_BYTES)}) {
            brief.updateStats(Binary.fromConstantByteArray(bound.getBytes()));
            bounded &= bound.length() <= MAX_BOUND_BYTES;
        }
        exact = false;
        return brief;
    }
}

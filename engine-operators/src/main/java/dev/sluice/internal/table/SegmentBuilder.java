package dev.sluice.internal.table;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.BlockBuilder;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;

/** Copies blocks of any size into full, encoded pages. Good for one segment. One thread. */
public final class SegmentBuilder implements AutoCloseable {
    private final Pool pool;
    private final RowType type;
    private final BlockBuilder openPage;
    private final List<ColumnEncoder> columns;
    private final List<Integer> pageSizes = new ArrayList<>();

    public SegmentBuilder(Pool pool, RowType type) {
        this.pool = pool;
        this.type = type;
        this.openPage = new BlockBuilder(pool, type);
        this.columns = type.types().stream()
                .map(column -> new ColumnEncoder(pool, column))
                .toList();
    }

    /** A copy of the rows of two segments. */
    static Segment join(RowType type, Segment first, Segment second) {
        try (SegmentBuilder builder = new SegmentBuilder(Pool.standalone("table"), type)) {
            first.pages().forEach(builder::append);
            second.pages().forEach(builder::append);
            return builder.finish();
        }
    }

    public void append(Block block) {
        for (int from = 0; from < block.rowCount(); ) {
            int count = Math.min(block.rowCount() - from, Segment.PAGE_ROWS - openPage.rowCount());
            openPage.append(block, from == 0 ? Rows.all(count) : Rows.range(from, count), count);
            from += count;
            if (openPage.rowCount() == Segment.PAGE_ROWS) {
                endPage();
            }
        }
    }

    public Segment finish() {
        if (openPage.rowCount() > 0) {
            endPage();
        }
        List<List<Vector>> vectors = columns.stream().map(ColumnEncoder::finish).toList();
        List<Block> pages = new ArrayList<>();
        for (int size : pageSizes) {
            int number = pages.size();
            pages.add(Block.make(
                    type, size, channel -> vectors.get(channel).get(number).retain()));
        }
        return new Segment(pool, pages);
    }

    @Override
    public void close() {
        openPage.close();
        columns.forEach(ColumnEncoder::close);
    }

    private void endPage() {
        try (Block page = openPage.build()) {
            for (int channel = 0; channel < columns.size(); channel++) {
                columns.get(channel).add((FlatVector) page.column(channel));
            }
            pageSizes.add(page.rowCount());
        }
    }
}

package dev.sluice.formats.internal.parquet.read;

import dev.sluice.formats.internal.parquet.layout.Chunk;
import dev.sluice.formats.internal.parquet.layout.Field;
import dev.sluice.formats.internal.storage.RangeStream;
import dev.sluice.formats.internal.storage.SourceMemory;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads a column that is not nested. Each entry is a row, so pages and values that are not selected are skipped. */
final class FlatReader extends LeafReader {
    /** The row of the page's next entry, and the first row after the page. */
    private long row;

    private long pageEnd;
    private long wantedRow;

    /** How many of the selected rows have been read, and for how many of those {@link #nulls} is set. */
    private int done;

    private int marked;
    private boolean[] nulls = {};
    private int[] levels = {};
    private int[] valuePicks = {};

    FlatReader(Field.Leaf leaf, Chunk chunk, RangeStream stream, SourceMemory memory) {
        super(leaf, chunk, stream, memory);
    }

    @Override
    void startBatch() {
        done = 0;
        marked = 0;
        decoded.clear();
    }

    @Override
    @Nullable
    CompletableFuture<?> read(Selection selection) {
        while (done < selection.count) {
            wantedRow = selection.row(done);
            if (wantedRow >= pageEnd || page() == null) {
                CompletableFuture<?> wait = nextPage();
                if (wait != null) {
                    return wait;
                }
            }
            Page page = page();
            if (page == null || wantedRow < row) {
                throw new BadPageException("a column chunk has fewer rows than its row group");
            }
            skipRows(page, (int) (wantedRow - row));
            Picks picks = new Picks(selection.rows, done, selection.indexOf(pageEnd), selection.rows[done]);
            readRows(page, picks);
            row = wantedRow + picks.span();
            done = picks.to();
        }
        if (marked > 0) {
            markPresent(done);
        }
        decoded.finish(nulls, done);
        return null;
    }

    @Override
    boolean wants(PageReader next) {
        pageEnd = next.takeFirstRow(pageEnd);
        boolean wanted = wantedRow < pageEnd + next.entries();
        if (!wanted) {
            pageEnd += next.entries();
        }
        return wanted;
    }

    @Override
    void enter(Page loaded) {
        row = pageEnd;
        pageEnd += loaded.size();
    }

    private void skipRows(Page page, int count) {
        Hybrid definitions = page.definitions();
        skipValues(definitions == null ? count : definitions.skipCounting(count, leaf.definition()));
    }

    private void readRows(Page page, Picks picks) {
        Hybrid definitions = page.definitions();
        int span = picks.span();
        if (definitions == null || definitions.skipRunOf(leaf.definition(), span)) {
            readValues(picks.count(), picks.isAll() ? null : picks);
            return;
        }
        levels = scratch.fit(levels, span);
        valuePicks = scratch.fit(valuePicks, span);
        definitions.read(levels, 0, span);
        markPresent(picks.to());

        int[] rows = picks.rows();
        int picked = 0;
        int values = 0;
        for (int entry = 0, slot = picks.from(); entry < span; entry++) {
            int present = levels[entry] == leaf.definition() ? 1 : 0;
            if (rows[slot] - picks.base() == entry) {
                nulls[slot++] = present == 0;
                valuePicks[picked] = values;
                picked += present;
            }
            values += present;
        }
        readValues(picked, picked == values ? null : new Picks(valuePicks, 0, picked, 0));
        skipValues(values - (picked == 0 ? 0 : valuePicks[picked - 1] + 1));
    }

    /** Nulls are marked only from the first page that may have one, so this catches up on the rows before. */
    private void markPresent(int slots) {
        nulls = scratch.fit(nulls, slots);
        Arrays.fill(nulls, marked, slots, false);
        marked = slots;
    }
}

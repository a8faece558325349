package dev.sluice.formats.internal.parquet.read;

import dev.sluice.formats.internal.parquet.layout.Chunk;
import dev.sluice.formats.internal.parquet.layout.Field;
import dev.sluice.formats.internal.storage.RangeStream;
import dev.sluice.formats.internal.storage.SourceMemory;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Reads one leaf of a nested column, and keeps the levels of the selected rows' entries. A row has any number of entries and
 * may go on in the next page, so it has ended only when the next row or the end of the chunk is seen.
 */
final class NestedReader extends LeafReader {
    private static final int STEP = 1024;
    private static final int STEPS_PER_CALL = 128;

    /** The levels of the batch's entries. */
    int[] repetitions = {};

    int[] definitions = {};
    int entries;

    /** The page's next few levels. */
    private final int[] nextRepetitions = new int[STEP];

    private final int[] nextDefinitions = new int[STEP];
    private int position;
    private int limit;
    private int leftInPage;

    /** The row of the last entry, and whether it is selected. */
    private long row = -1;

    private boolean selected;
    private int rowsStarted;

    NestedReader(Field.Leaf leaf, Chunk chunk, RangeStream stream, SourceMemory memory) {
        super(leaf, chunk, stream, memory);
    }

    @Override
    void startBatch() {
        entries = 0;
        rowsStarted = 0;
        selected = false;
        decoded.clear();
    }

    @Override
    @Nullable
    CompletableFuture<?> read(Selection selection) {
        for (int step = 0; step < STEPS_PER_CALL; step++) {
            if (position == limit && leftInPage == 0) {
                CompletableFuture<?> wait = nextPage();
                if (wait != null) {
                    return wait;
                }
            }
            Page page = page();
            if (page == null) {
                BadPageException.check(
                        rowsStarted == selection.count, "a column chunk has fewer rows than its row group");
                return null;
            }
            if (position == limit) {
                readLevels(page);
            }
            if (!takeEntries(selection)) {
                return null;
            }
        }
        return SourceMemory.PAUSE;
    }

    @Override
    boolean wants(PageReader next) {
        row = next.takeFirstRow(row + 1) - 1;
        return true;
    }

    @Override
    void enter(Page loaded) {
        leftInPage = loaded.size();
    }

    private void readLevels(Page page) {
        position = 0;
        limit = Math.min(STEP, leftInPage);
        leftInPage -= limit;
        readLevels(page.repetitions(), nextRepetitions, leaf.repetition());
        readLevels(page.definitions(), nextDefinitions, leaf.definition());
    }

    private void readLevels(@Nullable Hybrid levels, int[] out, int most) {
        if (levels != null) {
            levels.read(out, 0, limit);
            for (int i = 0; i < limit; i++) {
                BadPageException.check(out[i] <= most, "a level is deeper than its column");
            }
        }
    }

    /** Goes through the levels at hand; returns false if the selection ended among them. */
    private boolean takeEntries(Selection selection) {
        repetitions = scratch.fit(repetitions, (long) entries + limit - position);
        definitions = scratch.fit(definitions, (long) entries + limit - position);
        int values = 0;
        for (; position < limit; position++) {
            if (nextRepetitions[position] == 0) {
                if (rowsStarted == selection.count) {
                    break;
                }
                row++;
                boolean wanted = row == selection.row(rowsStarted);
                if (wanted != selected) {
                    takeValues(values);
                    values = 0;
                    selected = wanted;
                }
                rowsStarted += wanted ? 1 : 0;
            } else {
                BadPageException.check(row >= 0, "a column chunk starts in the middle of a row");
            }
            values += nextDefinitions[position] == leaf.definition() ? 1 : 0;
            if (selected) {
                repetitions[entries] = nextRepetitions[position];
                definitions[entries++] = nextDefinitions[position];
            }
        }
        takeValues(values);
        return position == limit;
    }

    private void takeValues(int count) {
        if (selected) {
            readValues(count, null);
        } else {
            skipValues(count);
        }
    }
}

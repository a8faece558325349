package dev.sluice.internal.sort;

import static dev.sluice.internal.vector.StoredRows.PAGE_SHIFT;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.StoredRows;
import java.util.Arrays;

/** An arrangement of stored rows: the id of the row at each position. */
sealed interface RowIds {
    /** Copies the ids of {@code count} positions to {@code ids}, from index {@code at} on. */
    void read(int position, int count, int[] ids, int at);

    /** The rows as they arrived, which takes no memory. */
    final class Arrived implements RowIds {
        private final int[] pageStarts;

        Arrived(StoredRows rows) {
            this.pageStarts = new int[rows.pageCount() + 1];
            for (int page = 0; page < rows.pageCount(); page++) {
                pageStarts[page + 1] = pageStarts[page] + rows.page(page).rowCount();
            }
        }

        @Override
        public void read(int position, int count, int[] ids, int at) {
            int found = Arrays.binarySearch(pageStarts, position);
            for (int page = found >= 0 ? found : -found - 2, done = 0; done < count; page++) {
                int idOfFirst = (page << PAGE_SHIFT) + position - pageStarts[page];
                for (int end = Math.min(count, pageStarts[page + 1] - position); done < end; done++) {
                    ids[at + done] = idOfFirst + done;
                }
            }
        }
    }

    /** Ids that were written to an off-heap array. */
    record Written(long address) implements RowIds {
        @Override
        public void read(int position, int count, int[] ids, int at) {
            for (int i = 0; i < count; i++) {
                ids[at + i] = Memory.intAt(address, position + i);
            }
        }
    }
}

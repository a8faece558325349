package dev.sluice.internal.evaluate;

import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.DictionaryVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.SelectedVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * A subexpression of one column, which is evaluated once for each entry when the column comes with a dictionary. An
 * entry is evaluated when a row first refers to it, so an unused one raises no error. The results last as long as the
 * dictionary stays the same. One thread.
 */
final class DictionaryStep implements Step {
    /** The results are on the heap, so a dictionary may be no larger than a few batches. */
    private static final int MAX_ENTRIES = 1 << 14;

    private final Type type;
    private final int channel;
    private final Step step;
    private final Decoded column = new Decoded();
    private @Nullable FlatVector dictionary;
    private @Nullable Register results;
    private boolean[] known = {};
    private int[] wanted = {};
    private int unknownCount;

    DictionaryStep(Type type, int channel, Step step) {
        this.type = type;
        this.channel = channel;
        this.step = step;
    }

    @Override
    public Register evaluate(Frame frame, int[] rows, int count) {
        Vector vector = frame.column(channel);
        Vector source = vector instanceof SelectedVector selected ? selected.source() : vector;
        if (!(source instanceof DictionaryVector) || source.base().size() > MAX_ENTRIES) {
            return step.evaluate(frame, rows, count);
        }
        Register byEntry = resultsFor(frame, source.base());
        int[] entries = column.set(vector, rows, count).positions();
        int wantedCount = findUnknown(entries, count);
        if (wantedCount > 0) {
            try (Register values = frame.evaluateEntries(step, source.base(), wanted, wantedCount)) {
                byEntry.copy(values, Rows.all(wantedCount), wanted, wantedCount);
            }
        }
        return frame.gather(byEntry, entries, count);
    }

    @Override
    public void release() {
        if (dictionary != null) {
            dictionary.close();
        }
    }

    private Register resultsFor(Frame frame, FlatVector entries) {
        if (results == null || entries != dictionary) {
            if (results != null) {
                results.close();
            }
            release();
            dictionary = entries.retain();
            unknownCount = entries.size();
            known = new boolean[unknownCount];
            wanted = wanted.length < unknownCount ? new int[unknownCount] : wanted;
            results = frame.register(type, unknownCount);
        }
        return results;
    }

    private int findUnknown(int[] entries, int count) {
        if (unknownCount == 0) {
            return 0;
        }
        int found = 0;
        for (int i = 0; i < count; i++) {
            int entry = entries[i];
            if (!known[entry]) {
                known[entry] = true;
                wanted[found++] = entry;
            }
        }
        unknownCount -= found;
        return found;
    }
}

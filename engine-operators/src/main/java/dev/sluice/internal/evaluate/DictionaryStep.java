package dev.sluice.internal.evaluate;

import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.DictionaryVector;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.SelectedVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A subexpression of one column, which is evaluated once for each entry when the column comes with a dictionary. An
 * entry is evaluated when a row first refers to it, so an unused one raises no error. The results last as long as the
 * dictionary stays the same, and strings go out with a dictionary of their own. One thread.
 */
final class DictionaryStep implements Step {
    /** The results are on the heap, so a dictionary may be no larger than a few batches. */
    private static final int MAX_ENTRIES = 1 << 14;

    /** Nothing is reserved for the results, so past this they are forgotten. */
    private static final long MAX_KEPT_BYTES = 512 << 10;

    private final Type type;
    private final int channel;
    private final Step step;
    private final Decoded column = new Decoded();
    private @Nullable FlatVector dictionary;
    private @Nullable Register results;
    private @Nullable FlatVector encodedResults;
    private boolean[] known = {};
    private int[] wanted = {};
    private int unknownCount;
    private long keptBytes;

    /** Whether the last rows referred to an entry for the first time. */
    private boolean learned;

    DictionaryStep(Type type, int channel, Step step) {
        this.type = type;
        this.channel = channel;
        this.step = step;
    }

    @Override
    public Register evaluate(Frame frame, int[] rows, int count) {
        if (!hasSmallDictionary(frame.column(channel))) {
            return step.evaluate(frame, rows, count);
        }
        return frame.gather(resultsByEntry(frame, rows, count), column.positions(), count);
    }

    @Override
    public Vector vector(Frame frame, int[] rows, int count) {
        if (Layout.of(type) != Layout.BYTES || !hasSmallDictionary(frame.column(channel))) {
            return Step.super.vector(frame, rows, count);
        }
        Register byEntry = resultsByEntry(frame, rows, count);
        if (encodedResults == null) {
            // A dictionary that is larger than the batch and still filling would be copied again and again.
            if (byEntry.size() > count && learned) {
                try (Register values = frame.gather(byEntry, column.positions(), count)) {
                    return values.toVector(frame.pool(), count);
                }
            }
            encodedResults = byEntry.toVector(frame.pool(), byEntry.size());
        }
        try (Register codes = frame.register(Type.INTEGER, count)) {
            int[] entries = column.positions();
            long[] values = codes.longs();
            for (int i = 0; i < count; i++) {
                values[i] = entries[i];
            }
            return new DictionaryVector((FixedVector) codes.toVector(frame.pool(), count), encodedResults.retain());
        }
    }

    @Override
    public void release() {
        if (dictionary != null) {
            dictionary.close();
            dictionary = null;
        }
        forgetEncodedResults();
    }

    private static boolean hasSmallDictionary(Vector vector) {
        Vector source = vector instanceof SelectedVector selected ? selected.source() : vector;
        return source instanceof DictionaryVector && source.base().size() <= MAX_ENTRIES;
    }

    /** Borrowed. Leaves the entry of each row in {@link #column}. */
    private Register resultsByEntry(Frame frame, int[] rows, int count) {
        column.set(frame.column(channel), rows, count);
        Register byEntry = resultsFor(frame, column.base());
        int wantedCount = findUnknown(column.positions(), count);
        learned = wantedCount > 0;
        if (learned) {
            forgetEncodedResults();
            try (Register values = frame.evaluateEntries(step, column.base(), wanted, wantedCount)) {
                byEntry.copy(values, Rows.all(wantedCount), wanted, wantedCount);
                keptBytes += Layout.of(type).isFixed() ? 0 : values.heldBytes();
            }
        }
        return byEntry;
    }

    private void forgetEncodedResults() {
        if (encodedResults != null) {
            encodedResults.close();
            encodedResults = null;
        }
    }

    private Register resultsFor(Frame frame, FlatVector entries) {
        if (results == null || entries != dictionary || keptBytes > MAX_KEPT_BYTES) {
            if (results != null) {
                results.close();
            }
            release();
            dictionary = entries.retain();
            unknownCount = entries.size();
            keptBytes = 0;
            known = new boolean[unknownCount];
            wanted = wanted.length < unknownCount ? new int[unknownCount] : wanted;
            results = frame.register(type, unknownCount);
            if (Layout.of(type) == Layout.BYTES) {
                Arrays.fill(results.ints(), 0, unknownCount, 0);
            }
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

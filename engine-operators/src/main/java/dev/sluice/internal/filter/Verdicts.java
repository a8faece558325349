package dev.sluice.internal.filter;

import dev.sluice.internal.vector.FixedVector;
import java.util.ArrayList;
import java.util.List;

/** Which entries of one dictionary pass a test. Immutable. */
final class Verdicts {
    /** Each run of passing codes costs a mask one pass, and this many cost as much as looking every code up. */
    private static final int MAX_PASSES = 4;

    private final byte[] passes;
    private final WordRange extent;

    /** The runs of failing codes within the extent; only the first few, if there are too many to be of use. */
    private final List<WordRange> gaps = new ArrayList<>();

    /** The first {@code count} of {@code passing}, which rise, are the codes that pass. */
    Verdicts(int entries, int[] passing, int count) {
        passes = new byte[entries];
        extent = count == 0 ? new WordRange(1, 0) : new WordRange(passing[0], passing[count - 1]);
        for (int i = 0; i < count; i++) {
            passes[passing[i]] = 1;
            if (i > 0 && passing[i] > passing[i - 1] + 1 && gaps.size() < MAX_PASSES) {
                gaps.add(new WordRange(passing[i - 1] + 1L, passing[i] - 1L));
            }
        }
    }

    /** Writes {@code rows[i]} to {@code out} for each code <i>i</i> that passes. */
    int keep(int[] codes, int[] rows, int count, int[] out) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int verdict = passes[codes[i]];
            out[kept] = rows[i];
            kept += verdict;
        }
        return kept;
    }

    /** As {@link RowSelector#narrow}. */
    boolean narrow(FixedVector codes, RowMask mask) {
        PackedLanes lanes = PackedLanes.of(codes);
        if (lanes == null || gaps.size() == MAX_PASSES || !mask.isWorthReading(lanes.width() * (1 + gaps.size()))) {
            return false;
        }
        lanes.keepRange(codes, extent.low(), extent.high(), true, mask);
        for (WordRange gap : gaps) {
            lanes.keepRange(codes, gap.low(), gap.high(), false, mask);
        }
        return true;
    }
}

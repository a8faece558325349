package dev.sluice.internal.accumulate;

import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Makes a result from each group's list, a stride of values at a time, so that no step is long. One thread. */
abstract class ListFinishing implements Finishing {
    /** About how many values one advance handles. */
    static final int STRIDE = 4096;

    private static final int STRIDES_PER_STEP = 8;

    private final ArrayVector lists;
    private int group;
    private boolean started;

    ListFinishing(ArrayVector lists) {
        this.lists = lists;
    }

    /** Turns to a group, whose values are a run of the lists' elements that may be empty. */
    abstract void start(int group, int from, int count);

    /** Does a stride of work; returns true once the group is done. */
    abstract boolean advance();

    /** Called after the last group, and again for as long as it returns null. */
    abstract @Nullable Vector results();

    @Override
    public final @Nullable Vector step() {
        for (int work = 0; group < lists.size(); ) {
            if (work >= STRIDES_PER_STEP * STRIDE) {
                return null;
            }
            int count = lists.lengthAt(group);
            if (!started) {
                start(group, lists.startAt(group), count);
            }
            started = !advance();
            group += started ? 0 : 1;
            work += Math.min(count, STRIDE) + 1;
        }
        return results();
    }
}

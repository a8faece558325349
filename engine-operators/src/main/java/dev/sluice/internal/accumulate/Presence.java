package dev.sluice.internal.accumulate;

import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Which groups have had a value that is not null. Until the first null that is all of them, and costs nothing for each
 * row. One thread.
 */
final class Presence {
    private final GroupMemory.Slots flags;

    /** Every group below this has had a value, whatever its flag says. */
    private int complete;

    Presence(GroupMemory memory) {
        this.flags = memory.optionalSlots(Byte.BYTES);
        memory.onClose(() -> complete = 0);
    }

    void add(Groups groups, boolean @Nullable [] nulls) {
        if (complete >= groups.total() || (nulls == null && complete >= groups.firstNew())) {
            complete = groups.total();
            return;
        }
        long address = flags.address(groups.total());
        int[] ids = groups.ids();
        for (int i = 0, rows = groups.rows(); i < rows; i++) {
            if (nulls == null || !nulls[i]) {
                Memory.setByteAt(address, ids[i], (byte) 1);
            }
        }
        advance(address, groups);
    }

    void add(Groups groups, Total.Results totals) {
        while (complete < groups.total() && totals.count(complete) > 0) {
            complete++;
        }
        if (complete < groups.total()) {
            long address = flags.address(groups.total());
            for (int group = complete; group < groups.total(); group++) {
                if (totals.count(group) > 0) {
                    Memory.setByteAt(address, group, (byte) 1);
                }
            }
            advance(address, groups);
        }
    }

    /** Which of a run of groups have had no value; null if it is known that all have. */
    boolean @Nullable [] absent(int from, int count) {
        if (from + count <= complete) {
            return null;
        }
        long address = flags.address(from + count);
        boolean[] absent = new boolean[count];
        for (int i = Math.max(0, complete - from); i < count; i++) {
            absent[i] = Memory.byteAt(address, from + i) == 0;
        }
        return absent;
    }

    private void advance(long address, Groups groups) {
        while (complete < groups.total() && Memory.byteAt(address, complete) != 0) {
            complete++;
        }
    }
}

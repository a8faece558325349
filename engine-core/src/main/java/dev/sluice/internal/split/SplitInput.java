package dev.sluice.internal.split;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.INVALID_STATE;

import dev.sluice.error.SluiceException;
import java.util.BitSet;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What the host has said so far about one named split input. Guarded by the task lock. */
final class SplitInput {
    private final String name;
    private final int groups;
    private final SequenceIds sequenceIds = new SequenceIds();
    private final BitSet endedGroups = new BitSet(0);
    private boolean ended;
    private long added;

    /** {@code groups} is 0 for an input that is not grouped. */
    SplitInput(String name, int groups) {
        this.name = name;
        this.groups = groups;
    }

    String name() {
        return name;
    }

    boolean isGrouped() {
        return groups > 0;
    }

    SequenceIds sequenceIds() {
        return sequenceIds;
    }

    /** Refuses a group, or the lack of one, that this input does not have. */
    void checkGroup(@Nullable Integer group) {
        if (group == null && isGrouped()) {
            throw new SluiceException(INVALID_ARGUMENT, this + " is grouped, so each of its splits needs a group");
        }
        if (group != null && (group < 0 || group >= groups)) {
            String known = isGrouped() ? "has groups 0 to " + (groups - 1) : "is not grouped";
            throw new SluiceException(INVALID_ARGUMENT, "no group " + group + ": " + this + " " + known);
        }
    }

    void checkOpen(@Nullable Integer group) {
        if (group == null ? ended : hasEnded(group)) {
            String place = group == null ? "" : "group " + group + " of ";
            throw new SluiceException(INVALID_STATE, "a split came for " + place + this + " after noMoreSplits");
        }
    }

    void countSplit() {
        added++;
    }

    /** Known once the host has said that there are no more. */
    OptionalLong splitCount() {
        boolean all = ended || (isGrouped() && endedGroups.cardinality() == groups);
        return all ? OptionalLong.of(added) : OptionalLong.empty();
    }

    void end() {
        ended = true;
    }

    void end(int group) {
        endedGroups.set(group);
    }

    boolean hasEnded() {
        return ended;
    }

    boolean hasEnded(int group) {
        return ended || endedGroups.get(group);
    }

    @Override
    public String toString() {
        return "split input \"" + name + "\"";
    }
}

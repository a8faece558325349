package dev.sluice.internal.window;

import dev.sluice.internal.vector.Block;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The intermediate states of one aggregate over a segment, from which that of any span of a partition is merged.
 *
 * <p>Level 0 is the rows, and a node of each level above is the state of four below. A span is its few nodes at either
 * end and, between them, a span of the next level. Neighbouring frames soon come to the same such span, which is merged
 * once for them all, so a batch costs a few merges for each row whatever the size of its frames. States are only ever
 * merged, in the order of their rows, so the aggregate need be neither invertible nor commutative.
 *
 * <p>Nodes are aligned to the start of their partition, so how floating-point values round does not depend on which
 * partitions share a segment. A partition that starts at <i>p</i> on one level starts at <i>p</i> / 4 on the next, and
 * has only whole nodes there; the gaps hold empty states. One thread.
 */
final class StateTree implements AutoCloseable {
    private static final int SHIFT = 2;
    private static final int FANOUT = 1 << SHIFT;

    /** A span no longer than this is read at its own level. */
    private static final int SHORT_SPAN = 2 * FANOUT;

    private final Segment segment;
    private final Folder folder;
    private final int height;
    private final int nodesPerStep;

    /** Level 1 and up. */
    private final List<PagedRows> levels = new ArrayList<>();

    private PagedRows nextLevel;

    /** Nodes that wait for memory. Making them again would use up some of what is then granted for storing them. */
    private @Nullable Block unstored;

    private int[] ids = {};
    private int[] groups = {};
    private int listed;

    /** No span will have more than {@code maxRows}. */
    StateTree(Segment segment, Folder folder, int maxRows) {
        this.segment = segment;
        this.folder = folder;
        this.nextLevel = new PagedRows(segment.pager(), folder.layout().stateType());
        this.nodesPerStep =
                Math.min(segment.rows().rowsPerPage(), segment.context().task().batchRows());
        int longest = 0;
        for (int partition = 0; partition < segment.partitions().count(); partition++) {
            longest = Math.max(longest, segment.partitions().length(partition));
        }
        int needed = 0;
        for (int span = Math.min(longest, maxRows); span > SHORT_SPAN; span >>= SHIFT) {
            needed++;
        }
        this.height = needed;
    }

    boolean isBuilt() {
        return levels.size() == height;
    }

    /** Makes some more nodes, unless it must wait for memory. */
    void build() {
        int level = levels.size();
        int size = segment.rowCount() >> (SHIFT * (level + 1));
        if (unstored == null) {
            int first = nextLevel.rowCount();
            int count = Math.min(nodesPerStep, size - first);
            listChildren(level, first, count);
            foldListed(level, count);
            unstored = folder.takeStates(count);
        }
        if (segment.context().reserve(nextLevel.bytesToAppend(unstored.bytes()))) {
            nextLevel.append(unstored, 0, unstored.rowCount());
            unstored.close();
            unstored = null;
        }
        if (nextLevel.rowCount() == size) {
            nextLevel.finish();
            levels.add(nextLevel);
            nextLevel = new PagedRows(segment.pager(), nextLevel.type());
        }
    }

    /** The state of each span of rows. */
    Block statesOf(Spans rows) {
        return statesOf(0, rows);
    }

    @Override
    public void close() {
        if (unstored != null) {
            unstored.close();
        }
        nextLevel.close();
        levels.forEach(PagedRows::close);
    }

    private Block statesOf(int level, Spans spans) {
        int count = spans.count;
        int[] headEnds = Arrays.copyOf(spans.ends, count);
        int[] tailStarts = Arrays.copyOf(spans.ends, count);
        Spans middles = new Spans(count);
        int[] longSpans = new int[count];
        int[] middleOfLongSpan = new int[count];
        int longCount = 0;
        for (int i = 0; i < count; i++) {
            if (spans.length(i) > SHORT_SPAN) {
                int origin = spans.origins[i];
                int from = (spans.starts[i] - origin + FANOUT - 1) >> SHIFT;
                int to = (spans.ends[i] - origin) >> SHIFT;
                headEnds[i] = origin + (from << SHIFT);
                tailStarts[i] = origin + (to << SHIFT);
                int above = origin >> SHIFT;
                longSpans[longCount] = i;
                middleOfLongSpan[longCount++] = middles.add(above, above + from, above + to);
            }
        }
        // The level above goes first, since it uses the same folder.
        try (Block above = longCount == 0 ? null : statesOf(level + 1, middles)) {
            fold(level, spans.starts, headEnds, count);
            if (above != null) {
                try (Block chosen = above.select(middleOfLongSpan, longCount)) {
                    folder.merge(chosen, longSpans, count);
                }
                fold(level, tailStarts, spans.ends, count);
            }
        }
        return folder.takeStates(count);
    }

    /** Lists the nodes of a level that make up a run of those of the next. */
    private void listChildren(int level, int first, int count) {
        expect(FANOUT * count);
        Starts partitions = segment.partitions();
        int shift = SHIFT * level;
        for (int partition = partitions.runOf(first << (shift + SHIFT)); partition < partitions.count(); partition++) {
            int origin = partitions.start(partition) >> shift;
            int above = origin >> SHIFT;
            if (above >= first + count) {
                return;
            }
            int end = Math.min(first + count, above + (partitions.length(partition) >> (shift + SHIFT)));
            for (int node = Math.max(first, above); node < end; node++) {
                int child = origin + ((node - above) << SHIFT);
                list(child, child + FANOUT, node - first);
            }
        }
    }

    private void fold(int level, int[] starts, int[] ends, int count) {
        expect(SHORT_SPAN * count);
        for (int i = 0; i < count; i++) {
            list(starts[i], ends[i], i);
        }
        foldListed(level, count);
    }

    private void expect(int nodes) {
        listed = 0;
        if (ids.length < nodes) {
            ids = new int[nodes];
            groups = new int[nodes];
        }
    }

    private void list(int from, int to, int group) {
        for (int node = from; node < to; node++) {
            ids[listed] = node;
            groups[listed++] = group;
        }
    }

    private void foldListed(int level, int groupCount) {
        if (listed == 0) {
            return;
        }
        if (level == 0) {
            folder.add(ids, listed, groups, groupCount);
            return;
        }
        try (Block states = levels.get(level - 1).gather(ids, listed)) {
            folder.merge(states, groups, groupCount);
        }
    }
}

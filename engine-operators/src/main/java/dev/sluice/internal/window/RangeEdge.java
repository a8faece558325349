package dev.sluice.internal.window;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.SortKey;
import dev.sluice.expression.WindowFrame.Bound;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.type.RowType;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * A bound at a distance from the current row's order key. It is searched for outward from where the row before had it,
 * which takes a step or two as a rule and a logarithm at worst. A null key is at no distance from any value, so such a
 * row's bound is that of its peers. Immutable.
 */
final class RangeEdge implements Edge {
    private final SortKey key;
    private final boolean isEnd;
    private final Supplier<KeyTarget> targets;

    private RangeEdge(SortKey key, boolean isEnd, Supplier<KeyTarget> targets) {
        this.key = key;
        this.isEnd = isEnd;
        this.targets = targets;
    }

    static Edge of(Bound bound, boolean isEnd, List<SortKey> order, RowType input) {
        if (order.size() != 1) {
            throw new SluiceException(
                    INVALID_ARGUMENT, "RANGE with " + bound + " needs exactly one order key, not " + order.size());
        }
        SortKey key = order.get(0);
        boolean adds = (bound.kind() == Bound.Kind.FOLLOWING) != key.isDescending();
        Object offset = Objects.requireNonNull(bound.offset());
        return new RangeEdge(key, isEnd, KeyTarget.atOffset(input.type(key.column()), offset, adds ? 1 : -1));
    }

    @Override
    public void find(Segment segment, Places rows, int[] edges) {
        PagedColumn keys = segment.column(key.column());
        KeyTarget target = targets.get();
        for (int i = 0; i < rows.count; i++) {
            int row = rows.first + i;
            if (i > 0 && rows.peerStarts[i] < row) {
                edges[i] = edges[i - 1];
                continue;
            }
            Page page = keys.pageOf(row);
            if (page.values().isNull(row - page.first)) {
                edges[i] = isEnd ? rows.peerEnds[i] : rows.peerStarts[i];
            } else {
                target.aimFrom((FixedVector) page.values(), row - page.first);
                int start = rows.partitionStarts[i];
                edges[i] =
                        search(keys, target, start, rows.partitionEnds[i], i > 0 && start < row ? edges[i - 1] : row);
            }
        }
    }

    /** The first row from {@code start} that is past the edge, or {@code end} if none is. */
    private int search(PagedColumn keys, KeyTarget target, int start, int end, int guess) {
        int before = guess - 1;
        int past = guess;
        for (long step = 1; past < end && !isPast(keys, target, past); step *= 2) {
            before = past;
            past = (int) Math.min(end, past + step);
        }
        for (long step = 1; past <= guess && before >= start && isPast(keys, target, before); step *= 2) {
            past = before;
            before = (int) Math.max(start - 1, before - step);
        }
        while (past - before > 1) {
            int middle = (before + past) >>> 1;
            if (isPast(keys, target, middle)) {
                past = middle;
            } else {
                before = middle;
            }
        }
        return past;
    }

    private boolean isPast(PagedColumn keys, KeyTarget target, int row) {
        Page page = keys.pageOf(row);
        FixedVector values = (FixedVector) page.values();
        if (values.isNull(row - page.first)) {
            return !key.isNullsFirst();
        }
        int sign = target.compareKey(values, row - page.first);
        return sign == 0 ? !isEnd : (sign > 0) != key.isDescending();
    }
}

package dev.sluice.internal.window;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.WindowFrame;
import dev.sluice.expression.WindowFrame.Bound;
import dev.sluice.internal.expression.Literals;
import dev.sluice.type.RowType;

/**
 * A frame that has been checked against its window.
 *
 * @param maxRows no frame has more rows than this
 */
record Framing(Edge start, Edge end, int maxRows, boolean readsPeers, boolean isWholePartition) {
    static Framing of(WindowFrame frame, Window window, RowType input) {
        boolean isUnbounded = frame.start().kind() == Bound.Kind.UNBOUNDED_PRECEDING
                && frame.end().kind() == Bound.Kind.UNBOUNDED_FOLLOWING;
        if (!frame.countsRows()) {
            Edge start = rangeEdge(frame.start(), false, window, input);
            return new Framing(
                    start,
                    rangeEdge(frame.end(), true, window, input),
                    Integer.MAX_VALUE,
                    true,
                    isUnbounded || window.order().isEmpty());
        }
        long first = distance(frame.start());
        long end = distance(frame.end()) + 1;
        int maxRows = (int) Math.min(Integer.MAX_VALUE, end - first);
        return new Framing(Edge.atDistance(first), Edge.atDistance(end), maxRows, false, isUnbounded);
    }

    private static Edge rangeEdge(Bound bound, boolean isEnd, Window window, RowType input) {
        return switch (bound.kind()) {
            case UNBOUNDED_PRECEDING -> Edge.copying(rows -> rows.partitionStarts);
            case CURRENT_ROW -> Edge.copying(rows -> isEnd ? rows.peerEnds : rows.peerStarts);
            case UNBOUNDED_FOLLOWING -> Edge.copying(rows -> rows.partitionEnds);
            case PRECEDING, FOLLOWING -> RangeEdge.of(bound, isEnd, window.order(), input);
        };
    }

    /** No partition has more rows than an int counts, so that is as far as no bound at all. */
    private static long distance(Bound bound) {
        return switch (bound.kind()) {
            case UNBOUNDED_PRECEDING -> -Integer.MAX_VALUE;
            case PRECEDING -> -rowOffset(bound);
            case CURRENT_ROW -> 0;
            case FOLLOWING -> rowOffset(bound);
            case UNBOUNDED_FOLLOWING -> Integer.MAX_VALUE;
        };
    }

    private static long rowOffset(Bound bound) {
        if (bound.offset() instanceof Number rows && Literals.typeOf(rows).isInteger() && rows.longValue() >= 0) {
            return Math.min(rows.longValue(), Integer.MAX_VALUE);
        }
        throw new SluiceException(INVALID_ARGUMENT, "an offset in ROWS is an integer from 0 up, unlike " + bound);
    }
}

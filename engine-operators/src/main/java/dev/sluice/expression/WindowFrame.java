package dev.sluice.expression;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows of its partition that a window function reads for each row: all from a start to an end, both included.
 * Immutable.
 */
public final class WindowFrame {
    /** The frame of a function that names none: from the start of the partition to the current row's last peer. */
    public static final WindowFrame DEFAULT = range(unboundedPreceding(), currentRow());

    private final boolean countsRows;
    private final Bound start;
    private final Bound end;

    private WindowFrame(boolean countsRows, Bound start, Bound end) {
        this.countsRows = countsRows;
        this.start = start;
        this.end = end;
        if (start.kind == Bound.Kind.UNBOUNDED_FOLLOWING
                || end.kind == Bound.Kind.UNBOUNDED_PRECEDING
                || start.kind.compareTo(end.kind) > 0) {
            throw new SluiceException(INVALID_ARGUMENT, "a frame cannot start at " + start + " and end at " + end);
        }
    }

    /** A frame whose offsets are numbers of rows. */
    public static WindowFrame rows(Bound start, Bound end) {
        return new WindowFrame(true, start, end);
    }

    /** A frame whose offsets are distances from the current row's order key, and which never parts a row from its peers. */
    public static WindowFrame range(Bound start, Bound end) {
        return new WindowFrame(false, start, end);
    }

    public static Bound unboundedPreceding() {
        return new Bound(Bound.Kind.UNBOUNDED_PRECEDING, null);
    }

    /** The offset is a number or an {@link dev.sluice.type.Interval}, and is not negative. */
    public static Bound preceding(Object offset) {
        return new Bound(Bound.Kind.PRECEDING, Objects.requireNonNull(offset, "offset"));
    }

    public static Bound currentRow() {
        return new Bound(Bound.Kind.CURRENT_ROW, null);
    }

    /** The offset is as for {@link #preceding}. */
    public static Bound following(Object offset) {
        return new Bound(Bound.Kind.FOLLOWING, Objects.requireNonNull(offset, "offset"));
    }

    public static Bound unboundedFollowing() {
        return new Bound(Bound.Kind.UNBOUNDED_FOLLOWING, null);
    }

    /** Whether this is a frame of {@link #rows} and not a {@link #range}. */
    public boolean countsRows() {
        return countsRows;
    }

    public Bound start() {
        return start;
    }

    public Bound end() {
        return end;
    }

    /** The frame as SQL spells it. */
    @Override
    public String toString() {
        return (countsRows ? "ROWS" : "RANGE") + " BETWEEN " + start + " AND " + end;
    }

    /** One end of a frame. Immutable. */
    public static final class Bound {
        /** In the order in which they lie in a partition. */
        public enum Kind {
            UNBOUNDED_PRECEDING,
            PRECEDING,
            CURRENT_ROW,
            FOLLOWING,
            UNBOUNDED_FOLLOWING
        }

        private final Kind kind;
        private final @Nullable Object offset;

        private Bound(Kind kind, @Nullable Object offset) {
            this.kind = kind;
            this.offset = offset;
        }

        public Kind kind() {
            return kind;
        }

        /** Null unless the kind is {@code PRECEDING} or {@code FOLLOWING}. */
        public @Nullable Object offset() {
            return offset;
        }

        @Override
        public String toString() {
            return (offset == null ? "" : offset + " ") + kind.name().replace('_', ' ');
        }
    }
}

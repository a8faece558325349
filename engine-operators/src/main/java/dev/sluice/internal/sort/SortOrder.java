package dev.sluice.internal.sort;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static java.util.stream.Collectors.joining;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.SortKey;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Sort keys bound to the columns of a row type. Immutable. */
public final class SortOrder {
    private final RowType type;
    private final List<SortKey> keys;
    private final int[] channels;

    public SortOrder(RowType type, List<SortKey> keys) {
        if (keys.isEmpty()) {
            throw new SluiceException(INVALID_ARGUMENT, "an order needs at least one key");
        }
        this.type = type;
        this.keys = List.copyOf(keys);
        this.channels =
                keys.stream().map(SortKey::column).mapToInt(type::indexOf).toArray();
    }

    public RowType type() {
        return type;
    }

    public List<SortKey> keys() {
        return keys;
    }

    int channel(int key) {
        return channels[key];
    }

    /** The given columns and those of the keys. */
    public Set<String> withKeyColumns(Set<String> columns) {
        Set<String> all = new HashSet<>(columns);
        keys.forEach(key -> all.add(key.column()));
        return all;
    }

    /** Negative if the left row comes first. It dispatches for each value, so it is for rows that words leave tied. */
    int compare(Block left, int leftRow, Block right, int rightRow) {
        int order = 0;
        for (int key = 0; order == 0 && key < channels.length; key++) {
            Vector leftColumn = left.column(channels[key]);
            Vector rightColumn = right.column(channels[key]);
            order = compare(
                    keys.get(key),
                    leftColumn.base(),
                    leftColumn.position(leftRow),
                    rightColumn.base(),
                    rightColumn.position(rightRow));
        }
        return order;
    }

    @Override
    public String toString() {
        return keys.stream().map(SortKey::toString).collect(joining(", "));
    }

    private static int compare(SortKey key, FlatVector left, int leftPosition, FlatVector right, int rightPosition) {
        int order = Ordering.compare(left, leftPosition, right, rightPosition);
        boolean anyNull = left.isNull(leftPosition) || right.isNull(rightPosition);
        return (anyNull ? key.isNullsFirst() : key.isDescending()) ? -order : order;
    }
}

package dev.sluice.expression;

/** A column to order by. Unless told otherwise, nulls sort as the largest value. Immutable. */
public final class SortKey {
    private final String column;
    private final boolean descending;
    private final boolean nullsFirst;

    private SortKey(String column, boolean descending, boolean nullsFirst) {
        this.column = column;
        this.descending = descending;
        this.nullsFirst = nullsFirst;
    }

    /** Least first, and nulls last. */
    public static SortKey ascending(String column) {
        return new SortKey(column, false, false);
    }

    /** Greatest first, and nulls before that. */
    public static SortKey descending(String column) {
        return new SortKey(column, true, true);
    }

    public SortKey nullsFirst() {
        return new SortKey(column, descending, true);
    }

    public SortKey nullsLast() {
        return new SortKey(column, descending, false);
    }

    public String column() {
        return column;
    }

    public boolean isDescending() {
        return descending;
    }

    public boolean isNullsFirst() {
        return nullsFirst;
    }

    @Override
    public String toString() {
        String nulls = nullsFirst ? " nulls first" : " nulls last";
        return column + (descending ? " desc" : "") + (nullsFirst == descending ? "" : nulls);
    }
}

package dev.sluice.internal.join.table;

/**
 * One key of a {@link JoinTable}.
 *
 * @param channel its column in the stored rows
 * @param matchesNulls whether a null finds the rows with a null, rather than none
 */
public record TableKey(int channel, KeyRange range, boolean matchesNulls) {}

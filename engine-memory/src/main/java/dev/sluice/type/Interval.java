package dev.sluice.type;

/**
 * A span of time in three parts, because months and days vary in length. The engine compares intervals as if a month
 * had 30 days and a day 24 hours; {@link #equals} compares the parts. Immutable.
 */
public record Interval(int months, int days, long micros) {}

package dev.sluice.internal.loop;

/**
 * A value that may be null, as two instructions of a {@link Program}.
 *
 * @param bits the value, which is arbitrary where it is null
 * @param valid 0 where it is null, and else 1
 */
public record Value(int bits, int valid) {}

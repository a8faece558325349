package dev.sluice.internal.memory;

/** The 64-bit mixer behind every hash. It is the same in every process, so separate tasks partition alike. */
public final class Hash {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final long SCRAMBLER = 0xD6E8FEB86659FD93L;

    private Hash() {}

    /** A bijection whose high and low bits both depend on the whole word. */
    public static long of(long word) {
        long hash = (word ^ (word >>> 32)) * SCRAMBLER;
        hash = (hash ^ (hash >>> 32)) * SCRAMBLER;
        return hash ^ (hash >>> 32);
    }

    /** Folds one more word into a hash; the order of words matters. */
    public static long combine(long hash, long word) {
        return of(hash * GOLDEN_RATIO + word);
    }
}

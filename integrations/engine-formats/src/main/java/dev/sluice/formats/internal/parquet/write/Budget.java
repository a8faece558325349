package dev.sluice.formats.internal.parquet.write;

/**
 * The sizes at which an encoder cuts its work, in bytes.
 *
 * @param rowGroup all that is held for one row group, finished pages or not
 * @param slice the values that one step encodes
 * @param page the values in one page
 * @param dictionary the entries of one chunk; 0 if there is no room for dictionaries
 */
record Budget(long rowGroup, int slice, int page, int dictionary) {
    private static final int KIB = 1 << 10;
    private static final int MIB = 1 << 20;

    /** A dictionary's hash table and objects take up to this many times its entries' bytes. */
    static final int DICTIONARY_OVERHEAD = 8;

    /** What a dictionary writer allocates for its first code. */
    static final int CODES_BYTES = 16 * KIB;

    /** Unfinished pages and dictionaries may each take a quarter of the row group, which leaves half for finished pages. */
    static Budget of(long memoryLimit, int leaves) {
        long rowGroup = Math.min(64 * MIB, memoryLimit / 8);
        long share = rowGroup / 4 / leaves;
        return new Budget(
                rowGroup,
                clamp(rowGroup / 16, 4 * KIB, 256 * KIB),
                clamp(share, KIB, 128 * KIB),
                share < 2 * CODES_BYTES ? 0 : clamp(share / DICTIONARY_OVERHEAD, 0, 512 * KIB));
    }

    private static int clamp(long bytes, int least, int most) {
        return (int) Math.max(least, Math.min(most, bytes));
    }
}

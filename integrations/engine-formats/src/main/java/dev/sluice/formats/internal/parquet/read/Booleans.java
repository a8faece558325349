package dev.sluice.formats.internal.parquet.read;

/** Booleans, as words of 0 and 1. */
final class Booleans implements ValueDecoder {
    private final Hybrid bits;
    private final Scratch scratch;
    private int[] decoded = {};

    Booleans(Hybrid bits, Scratch scratch) {
        this.bits = bits;
        this.scratch = scratch;
    }

    @Override
    public void read(Values out, int count) {
        decoded = scratch.fit(decoded, count);
        bits.read(decoded, 0, count);
        out.expect(count);
        for (int i = 0; i < count; i++) {
            out.words[out.count++] = decoded[i];
        }
    }

    @Override
    public void skip(int count) {
        bits.skip(count);
    }
}

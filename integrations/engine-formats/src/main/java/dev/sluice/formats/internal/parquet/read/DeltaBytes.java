package dev.sluice.formats.internal.parquet.read;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Strings whose lengths come first, and which may each start with a part of the one before. */
final class DeltaBytes implements ValueDecoder {
    private final @Nullable DeltaIntegers prefixes;
    private final DeltaIntegers lengths;
    private final ByteBuffer data;
    private final Scratch scratch;
    private byte[] value = {};
    private int length;

    private DeltaBytes(@Nullable DeltaIntegers prefixes, ByteBuffer data, int most, Scratch scratch) {
        this.prefixes = prefixes;
        this.lengths = new DeltaIntegers(data, Integer.BYTES, most, scratch);
        this.data = data;
        this.scratch = scratch;
    }

    static DeltaBytes ofLengths(ByteBuffer data, int most, Scratch scratch) {
        return new DeltaBytes(null, data, most, scratch);
    }

    static DeltaBytes ofPrefixes(ByteBuffer data, int most, Scratch scratch) {
        return new DeltaBytes(new DeltaIntegers(data, Integer.BYTES, most, scratch), data, most, scratch);
    }

    @Override
    public void read(Values out, int count) {
        out.expect(count);
        for (int i = 0; i < count; i++) {
            advance();
            out.add(value, 0, length);
        }
    }

    @Override
    public void skip(int count) {
        for (int i = 0; i < count; i++) {
            advance();
        }
    }

    private void advance() {
        int prefix = prefixes == null ? 0 : prefixes.next();
        int rest = lengths.next();
        BadPageException.check(prefix >= 0 && prefix <= length, "a string's prefix is longer than the string before");
        BadPageException.check(rest >= 0 && rest <= data.remaining(), "a string runs past the end of its page");
        length = prefix + rest;
        value = scratch.fit(value, length);
        data.get(value, prefix, rest);
    }
}

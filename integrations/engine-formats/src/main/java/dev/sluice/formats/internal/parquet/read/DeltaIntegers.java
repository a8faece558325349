package dev.sluice.formats.internal.parquet.read;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;

/** Integers that are stored as differences. Parquet's own decoder does the work, once the sizes that it trusts are checked. */
final class DeltaIntegers implements ValueDecoder {
    private static final int MAX_BLOCK = 1 << 20;

    private final ValuesReader reader = new DeltaBinaryPackingValuesReader();
    private final int width;
    private int left;

    /** Moves the buffer's position past the integers. */
    DeltaIntegers(ByteBuffer data, int width, int most, Scratch scratch) {
        this.width = width;
        ByteBufferInputStream header = ByteBufferInputStream.wrap(data);
        try {
            int block = BytesUtils.readUnsignedVarInt(header);
            int parts = BytesUtils.readUnsignedVarInt(header);
            left = BytesUtils.readUnsignedVarInt(header);
            BadPageException.check(
                    parts > 0 && parts <= block && block <= MAX_BLOCK && left >= 0 && left <= most,
                    "the sizes in a delta-encoded page cannot be right");
            data.position(data.position() + scratch.make(Long.BYTES * ((long) left + block), () -> decode(data)));
        } catch (IOException e) {
            throw new BadPageException("a delta-encoded page is cut short", e);
        }
    }

    @Override
    public void read(Values out, int count) {
        take(count);
        out.expect(count);
        for (int i = 0; i < count; i++) {
            out.words[out.count++] = width == Long.BYTES ? reader.readLong() : reader.readInteger();
        }
    }

    @Override
    public void skip(int count) {
        take(count);
        reader.skip(count);
    }

    int next() {
        take(1);
        return reader.readInteger();
    }

    private void take(int count) {
        BadPageException.check(count <= left, "a page has fewer values than it says");
        left -= count;
    }

    /** Returns how many bytes the integers took. */
    private int decode(ByteBuffer data) {
        ByteBufferInputStream in = ByteBufferInputStream.wrap(data);
        try {
            reader.initFromPage(left, in);
        } catch (IOException e) {
            throw new BadPageException("a delta-encoded page is cut short", e);
        }
        return (int) in.position();
    }
}

package dev.sluice.formats.internal.parquet.read;

import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.parquet.layout.Field;
import java.nio.ByteBuffer;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Decodes the values of one page, front to back. Nulls have none. */
interface ValueDecoder {
    /** Appends the next values. */
    void read(Values out, int count);

    void skip(int count);

    /** Appends just the picked values, and moves past the last of them. */
    default void read(Values out, Picks picks) {
        int[] rows = picks.rows();
        int position = picks.base();
        for (int first = picks.from(), last = first; first < picks.to(); first = ++last) {
            while (last + 1 < picks.to() && rows[last + 1] == rows[last] + 1) {
                last++;
            }
            skip(rows[first] - position);
            read(out, last + 1 - first);
            position = rows[last] + 1;
        }
    }

    /**
     * The decoder for any encoding but a dictionary's.
     *
     * @param most a bound on the number of values
     * @param scratch pays for what the decoder holds
     */
    static ValueDecoder of(Field.Leaf leaf, Encoding encoding, ByteBuffer data, int most, Scratch scratch) {
        int width = switch (leaf.physical()) {
            case BOOLEAN, BYTE_ARRAY -> 0;
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> Long.BYTES + Integer.BYTES;
            case FIXED_LEN_BYTE_ARRAY -> leaf.length();
        };
        ValueDecoder decoder = switch (leaf.physical()) {
            case BOOLEAN ->
                switch (encoding) {
                    case PLAIN -> new Booleans(Hybrid.ofBits(data), scratch);
                    case RLE -> new Booleans(Hybrid.withLength(data, 1), scratch);
                    default -> null;
                };
            case BYTE_ARRAY ->
                switch (encoding) {
                    case PLAIN -> new PlainBytes(data);
                    case DELTA_LENGTH_BYTE_ARRAY -> DeltaBytes.ofLengths(data, most, scratch);
                    case DELTA_BYTE_ARRAY -> DeltaBytes.ofPrefixes(data, most, scratch);
                    default -> null;
                };
            case INT32, INT64 ->
                encoding == Encoding.DELTA_BINARY_PACKED
                        ? new DeltaIntegers(data, width, most, scratch)
                        : ofFixedWidth(encoding, data, width, scratch);
            case FLOAT, DOUBLE, INT96 -> ofFixedWidth(encoding, data, width, scratch);
            case FIXED_LEN_BYTE_ARRAY ->
                encoding == Encoding.DELTA_BYTE_ARRAY
                        ? DeltaBytes.ofPrefixes(data, most, scratch)
                        : ofFixedWidth(encoding, data, width, scratch);
        };
        if (decoder == null) {
            throw new SluiceException(
                    UNSUPPORTED_FILE, "the encoding " + encoding + " is not read for " + leaf.physical() + " values");
        }
        return decoder;
    }

    private static @Nullable ValueDecoder ofFixedWidth(Encoding encoding, ByteBuffer data, int width, Scratch scratch) {
        return switch (encoding) {
            case PLAIN -> new PlainFixed(data, width);
            case BYTE_STREAM_SPLIT -> new PlainFixed(joinStreams(data, width, scratch), width);
            default -> null;
        };
    }

    /** Byte streams are plain values, transposed. */
    private static ByteBuffer joinStreams(ByteBuffer streams, int width, Scratch scratch) {
        BadPageException.check(width > 0 && streams.remaining() % width == 0, "a page's byte streams differ in length");
        byte[] plain = scratch.fit(new byte[0], streams.remaining());
        for (int stream = 0; stream < width; stream++) {
            for (int at = stream; at < plain.length; at += width) {
                plain[at] = streams.get();
            }
        }
        return ByteBuffer.wrap(plain);
    }
}

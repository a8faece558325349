package dev.sluice.formats.internal.parquet.read;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.formats.internal.parquet.layout.Field;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingValuesReader;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * A data page, decompressed. It has {@code size} entries, each with its levels and, unless it is null or an empty list, a
 * value. Levels that are always zero are not stored, and are null here.
 */
record Page(
        int size, @Nullable Hybrid repetitions, @Nullable Hybrid definitions, Encoding encoding, ByteBuffer values) {
    /** The first version, in which levels are compressed with the values. */
    static Page of(Field.Leaf leaf, DataPageHeader header, ByteBuffer body, Scratch scratch) {
        int size = header.getNum_values();
        Hybrid repetitions = levels(body, header.getRepetition_level_encoding(), leaf.repetition(), size, scratch);
        Hybrid definitions = levels(body, header.getDefinition_level_encoding(), leaf.definition(), size, scratch);
        return new Page(size, repetitions, definitions, header.getEncoding(), body);
    }

    /** The second version. */
    static Page of(Field.Leaf leaf, DataPageHeaderV2 header, ByteBuffer levels, ByteBuffer values) {
        ByteBuffer repetitions = take(levels, header.getRepetition_levels_byte_length());
        return new Page(
                header.getNum_values(),
                leaf.repetition() == 0 ? null : new Hybrid(repetitions, widthOf(leaf.repetition())),
                leaf.definition() == 0 ? null : new Hybrid(levels, widthOf(leaf.definition())),
                header.getEncoding(),
                values);
    }

    /** Moves a buffer's position past some bytes, and returns them. */
    static ByteBuffer take(ByteBuffer data, long length) {
        BadPageException.check(length >= 0 && length <= data.remaining(), "a part of a page runs past its end");
        ByteBuffer part = data.slice(data.position(), (int) length).order(LITTLE_ENDIAN);
        data.position(data.position() + (int) length);
        return part;
    }

    boolean isCoded() {
        return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
    }

    private static @Nullable Hybrid levels(ByteBuffer body, Encoding encoding, int most, int size, Scratch scratch) {
        if (most == 0) {
            return null;
        }
        if (encoding == Encoding.RLE) {
            return Hybrid.withLength(body, widthOf(most));
        }
        BadPageException.check(
                encoding == Encoding.BIT_PACKED, "a page's levels have an encoding that is not for levels");
        ByteBuffer packed = take(body, ((long) size * widthOf(most) + 7) / Byte.SIZE);
        return new Hybrid(scratch.make(2L * packed.remaining(), () -> asRuns(packed, most, size)), widthOf(most));
    }

    /** Only the oldest files pack levels from the high bit down, so they are rewritten and not given a decoder. */
    private static ByteBuffer asRuns(ByteBuffer packed, int most, int size) {
        ValuesReader levels = new ByteBitPackingValuesReader(most, Packer.BIG_ENDIAN);
        try (RunLengthBitPackingHybridEncoder runs =
                new RunLengthBitPackingHybridEncoder(widthOf(most), 64, 1 << 20, new HeapByteBufferAllocator())) {
            levels.initFromPage(size, ByteBufferInputStream.wrap(packed));
            for (int i = 0; i < size; i++) {
                runs.writeInt(levels.readInteger());
            }
            return ByteBuffer.wrap(runs.toBytes().toInputStream().readAllBytes());
        } catch (IOException e) {
            throw new BadPageException("a page's levels are cut short", e);
        }
    }

    private static int widthOf(int most) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(most);
    }
}

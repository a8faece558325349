package dev.sluice.formats.internal.parquet.write;

import static org.apache.parquet.column.Encoding.PLAIN;
import static org.apache.parquet.column.Encoding.RLE_DICTIONARY;

import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.bitpacking.DevNullValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter.PlainBinaryDictionaryValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter.PlainDoubleDictionaryValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter.PlainFloatDictionaryValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter.PlainIntegerDictionaryValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter.PlainLongDictionaryValuesWriter;
import org.apache.parquet.column.values.fallback.FallbackValuesWriter;
import org.apache.parquet.column.values.plain.BooleanPlainValuesWriter;
import org.apache.parquet.column.values.plain.FixedLenByteArrayPlainValuesWriter;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;

/** Chooses the encodings: runs for levels, and for values a dictionary while it pays and fits, and then plain. */
final class ValuesWriters {
    private static final ByteBufferAllocator HEAP = HeapByteBufferAllocator.getInstance();
    private static final int FIRST_SLAB_BYTES = 64;

    private ValuesWriters() {}

    static ValuesWriter forLevels(int greatest, Budget budget) {
        return greatest == 0
                ? new DevNullValuesWriter()
                : new RunLengthBitPackingHybridValuesWriter(
                        BytesUtils.getWidthFromMaxInt(greatest), FIRST_SLAB_BYTES, budget.page(), HEAP);
    }

    static ValuesWriter forValues(Leaf leaf, Budget budget) {
        int bytes = budget.dictionary();
        return switch (leaf.physical()) {
            case BOOLEAN -> new BooleanPlainValuesWriter();
            case INT32 -> orPlain(new PlainIntegerDictionaryValuesWriter(bytes, RLE_DICTIONARY, PLAIN, HEAP), budget);
            case INT64 -> orPlain(new PlainLongDictionaryValuesWriter(bytes, RLE_DICTIONARY, PLAIN, HEAP), budget);
            case FLOAT -> orPlain(new PlainFloatDictionaryValuesWriter(bytes, RLE_DICTIONARY, PLAIN, HEAP), budget);
            case DOUBLE -> orPlain(new PlainDoubleDictionaryValuesWriter(bytes, RLE_DICTIONARY, PLAIN, HEAP), budget);
            case BINARY -> orPlain(new PlainBinaryDictionaryValuesWriter(bytes, RLE_DICTIONARY, PLAIN, HEAP), budget);
            default ->
                new FixedLenByteArrayPlainValuesWriter(leaf.fixedLength(), FIRST_SLAB_BYTES, budget.page(), HEAP);
        };
    }

    /** About the heap that a writer holds. A dictionary reports only its codes and the bytes of its entries. */
    static long heapBytes(ValuesWriter writer) {
        if (!(writer instanceof FallbackValuesWriter<?, ?> either)) {
            return writer.getAllocatedSize();
        }
        ValuesWriter dictionary = either.initialWriter;
        long codes = dictionary.getBufferedSize();
        return Budget.CODES_BYTES
                + 2 * codes
                + Budget.DICTIONARY_OVERHEAD * (dictionary.getAllocatedSize() - codes)
                + either.fallBackWriter.getAllocatedSize();
    }

    private static ValuesWriter orPlain(DictionaryValuesWriter dictionary, Budget budget) {
        ValuesWriter plain = new PlainValuesWriter(FIRST_SLAB_BYTES, budget.page(), HEAP);
        return budget.dictionary() == 0 ? plain : FallbackValuesWriter.of(dictionary, plain);
    }
}

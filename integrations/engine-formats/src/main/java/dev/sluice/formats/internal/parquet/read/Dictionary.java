package dev.sluice.formats.internal.parquet.read;

import dev.sluice.batch.Column;
import dev.sluice.connector.ColumnTest;
import dev.sluice.formats.internal.parquet.layout.Field;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/** A column chunk's dictionary. It has one entry more than its page, the last, which stands for null. */
final class Dictionary implements AutoCloseable {
    private final Values values;
    private final Converter converter;
    private final Scratch scratch;
    private @Nullable Column column;

    /** For each entry, 1 if it passes the {@link #tested} tests that its column had. */
    private byte[] passing = {};

    private int tested;

    Dictionary(Field.Leaf leaf, PageHeader header, ByteBuffer data, Scratch scratch) {
        int size = header.isSetDictionary_page_header()
                ? header.getDictionary_page_header().getNum_values()
                : -1;
        BadPageException.check(size >= 0, "a dictionary page does not say how many values it has");
        Encoding encoding = header.getDictionary_page_header().getEncoding();
        BadPageException.check(
                encoding == Encoding.PLAIN || encoding == Encoding.PLAIN_DICTIONARY, "a dictionary is not plain");
        this.values = new Values(leaf, scratch);
        this.converter = new Converter(leaf, scratch);
        this.scratch = scratch;
        BadPageException.check(size <= (long) Byte.SIZE * data.remaining(), "a page has fewer values than it says");
        values.expect(size + 1);
        ValueDecoder.of(leaf, Encoding.PLAIN, data, size, scratch).read(values, size);
        if (!values.areWords) {
            values.offsets[size + 1] = values.offsets[size];
        }
        values.count++;
    }

    Values values() {
        return values;
    }

    int nullCode() {
        return values.count - 1;
    }

    /** The entries, which stay this dictionary's. */
    Column column() {
        if (column == null) {
            boolean[] nulls = scratch.fit(new boolean[0], values.count);
            nulls[nullCode()] = true;
            column = converter.toColumn(values, nulls);
        }
        return column;
    }

    /** For each entry, 1 if it passes every test and else 0. Tests are only ever added. */
    byte[] passing(List<ColumnTest> tests) {
        if (tested < tests.size()) {
            try (Scratch passes = new Scratch(scratch.memory())) {
                int[] entries = passes.fit(new int[0], values.count);
                int kept = Decoded.keep(column(), tests, entries);
                passing = scratch.fit(passing, values.count);
                Arrays.fill(passing, (byte) 0);
                for (int i = 0; i < kept; i++) {
                    passing[entries[i]] = 1;
                }
            }
            tested = tests.size();
        }
        return passing;
    }

    @Override
    public void close() {
        if (column != null) {
            column.close();
        }
    }
}

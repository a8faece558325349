package dev.sluice.formats.internal.parquet.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.formats.internal.parquet.layout.Field;
import dev.sluice.formats.internal.parquet.layout.Thrift;
import dev.sluice.formats.internal.parquet.metadata.StoredGroup.StoredChunk;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.Range;
import dev.sluice.formats.internal.storage.ReadErrors;
import dev.sluice.formats.internal.table.ColumnPart;
import dev.sluice.type.Type;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/**
 * What a file's row groups tell an optimizer of one column. Few writers count distinct values, but the header of a
 * dictionary that holds them all does; that of the largest group is read.
 */
final class ColumnParts {
    private static final int HEADER_BYTES = 100;

    private ColumnParts() {}

    /** It blocks. */
    static List<ColumnPart> of(InputFile file, List<StoredGroup> groups, Field.Leaf leaf) {
        int largest = groups.stream()
                .max(Comparator.comparingLong(StoredGroup::rows))
                .map(StoredGroup::ordinal)
                .orElse(-1);
        return groups.stream()
                .map(group -> {
                    StoredChunk chunk = group.chunk(leaf);
                    boolean asks = group.ordinal() == largest && chunk.distinct() <= 0 && chunk.allInDictionary();
                    return part(chunk.summary(), asks ? entries(file, chunk.bytes()) : chunk.distinct(), leaf.type());
                })
                .toList();
    }

    /** Whether the writer never fell back from its dictionary. The older way to say so is to list no plain encoding. */
    static boolean allInDictionary(ColumnMetaData stored) {
        if (stored.isSetEncoding_stats()) {
            return stored.encoding_stats.stream()
                    .allMatch(pages -> pages.page_type == PageType.DICTIONARY_PAGE || isDictionary(pages.encoding));
        }
        return stored.encodings.stream().anyMatch(ColumnParts::isDictionary)
                && !stored.encodings.contains(Encoding.PLAIN);
    }

    private static boolean isDictionary(Encoding encoding) {
        return encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY;
    }

    private static long entries(InputFile file, Range chunk) {
        Range header = new Range(chunk.offset(), Math.min(chunk.length(), HEADER_BYTES));
        byte[] bytes = ReadErrors.await(file.readAll(header, Runnable::run), file.name());
        try {
            PageHeader page = Thrift.read(new ByteArrayInputStream(bytes), new PageHeader());
            return page.isSetDictionary_page_header() ? page.dictionary_page_header.num_values : Summary.UNKNOWN;
        } catch (IOException e) {
            return Summary.UNKNOWN;
        }
    }

    private static ColumnPart part(Summary summary, long distinct, Type type) {
        long values = summary.rows() - Math.max(0, summary.nulls());
        OptionalLong count = distinct > 0 && distinct <= values ? OptionalLong.of(distinct) : OptionalLong.empty();
        Summary.Bounds bounds = summary.bounds();
        return bounds == null
                ? new ColumnPart(values, count, null, null)
                : new ColumnPart(values, count, value(bounds.min(), type), value(bounds.max(), type));
    }

    private static Object value(Object key, Type type) {
        return switch (type.kind()) {
            case VARCHAR -> new String((byte[]) key, UTF_8);
            case REAL -> ((Number) key).floatValue();
            default -> key;
        };
    }
}

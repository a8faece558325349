package dev.sluice.formats.internal.parquet.metadata;

import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.parquet.layout.Field;
import dev.sluice.formats.internal.parquet.metadata.StoredGroup.StoredChunk;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Checks a footer's row groups against its schema and the file's size, and makes up for known faults of writers. */
final class GroupReader {
    /** A larger index is not worth its memory, and the pages are read without it. */
    private static final int MAX_INDEX_BYTES = 2 << 20;

    /** Before 1.2.9, parquet-mr left the header of the dictionary page out of a chunk's size. */
    private static final Pattern UNDERSTATES_SIZES =
            Pattern.compile("parquet-mr( version 1\\.([01]\\.|2\\.[0-8]\\b).*| \\(build.*)?");

    private static final int MAX_DICTIONARY_HEADER_BYTES = 100;

    private final InputFile file;
    private final Footer footer;
    private final List<Field.Leaf> leaves;
    private final List<StatisticsReader> statistics;

    /** Where chunks and the footer start, if that must tell where chunks end; otherwise empty. */
    private final NavigableSet<Long> starts = new TreeSet<>();

    GroupReader(InputFile file, Footer footer, List<Field.Leaf> leaves, List<StatisticsReader> statistics) {
        this.file = file;
        this.footer = footer;
        this.leaves = leaves;
        this.statistics = statistics;
        FileMetaData metadata = footer.metadata();
        if (metadata.isSetCreated_by()
                && UNDERSTATES_SIZES.matcher(metadata.created_by).matches()) {
            starts.add(footer.offset());
            metadata.row_groups.stream()
                    .flatMap(group -> group.columns.stream())
                    .filter(ColumnChunk::isSetMeta_data)
                    .forEach(chunk -> starts.add(start(chunk.meta_data)));
        }
    }

    /** The footer's own count of rows is not used, since some writers leave it at 0. */
    List<StoredGroup> read(Predicate<RowGroup> wanted) {
        List<StoredGroup> groups = new ArrayList<>();
        int ordinal = 0;
        for (RowGroup group : footer.metadata().row_groups) {
            if (group.num_rows != 0 && wanted.test(group)) {
                groups.add(group(group, ordinal));
            }
            ordinal++;
        }
        return List.copyOf(groups);
    }

    private StoredGroup group(RowGroup group, int ordinal) {
        if (group.num_rows < 0 || group.columns.size() != leaves.size()) {
            throw new SluiceException(
                            MALFORMED_FILE,
                            "the footer claims " + group.num_rows + " rows in " + group.columns.size()
                                    + " columns, and its schema has " + leaves.size())
                    .in(file.name() + ", row group " + ordinal);
        }
        List<StoredChunk> chunks = new ArrayList<>(leaves.size());
        for (Field.Leaf leaf : leaves) {
            try {
                chunks.add(chunk(group.columns.get(leaf.index()), leaf, group.num_rows));
            } catch (SluiceException e) {
                throw e.in(StoredGroup.place(file, ordinal, leaf));
            }
        }
        return new StoredGroup(ordinal, group.num_rows, chunks);
    }

    private StoredChunk chunk(ColumnChunk chunk, Field.Leaf leaf, long rows) {
        if (chunk.isSetFile_path() && !chunk.file_path.isEmpty()) {
            throw new SluiceException(
                    UNSUPPORTED_FILE, "the pages are in another file. Read the data files, and not their summary");
        }
        if (!chunk.isSetMeta_data()) {
            throw new SluiceException(MALFORMED_FILE, "the footer does not say where the pages are");
        }
        ColumnMetaData stored = chunk.meta_data;
        if (stored.type != leaf.physical()) {
            throw new SluiceException(
                    MALFORMED_FILE, "the pages hold " + stored.type + ", and the schema says " + leaf.physical());
        }
        if (leaf.repetition() == 0 ? stored.num_values != rows : stored.num_values < rows) {
            throw new SluiceException(
                    MALFORMED_FILE, "the footer claims " + stored.num_values + " values for " + rows + " rows");
        }
        return new StoredChunk(
                stored.codec,
                pages(stored),
                statistics.get(leaf.index()).ofChunk(stored.statistics, rows),
                stored.isSetStatistics() ? stored.statistics.distinct_count : 0,
                ColumnParts.allInDictionary(stored),
                index(chunk.column_index_offset, chunk.column_index_length),
                index(chunk.offset_index_offset, chunk.offset_index_length));
    }

    private Range pages(ColumnMetaData stored) {
        long start = start(stored);
        long length = stored.total_compressed_size;
        if (!isBeforeFooter(start, length)) {
            throw new SluiceException(
                    MALFORMED_FILE,
                    "the footer claims " + length + " bytes at " + start + ", and the file's data ends at "
                            + footer.offset());
        }
        Long next = starts.ceiling(start + length);
        return new Range(start, next == null ? length : Math.min(next - start, length + MAX_DICTIONARY_HEADER_BYTES));
    }

    /** Writers give a dictionary that is not there the offset 0, and one that is there may have the data's offset. */
    private static long start(ColumnMetaData stored) {
        long dictionary = stored.dictionary_page_offset;
        long data = stored.data_page_offset;
        return dictionary >= Footer.MAGIC_BYTES && (dictionary < data || data == 0) ? dictionary : data;
    }

    private @Nullable Range index(long offset, int length) {
        return isBeforeFooter(offset, length) && length <= MAX_INDEX_BYTES ? new Range(offset, length) : null;
    }

    private boolean isBeforeFooter(long offset, long length) {
        return offset >= Footer.MAGIC_BYTES && length > 0 && length <= footer.offset() - offset;
    }
}

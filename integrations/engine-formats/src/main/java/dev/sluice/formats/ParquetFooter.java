package dev.sluice.formats;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.parquet.metadata.RangedFile;
import dev.sluice.formats.internal.storage.HostFile;
import dev.sluice.formats.internal.storage.Range;
import dev.sluice.formats.internal.table.PiecesSource;
import dev.sluice.type.RowType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One Parquet file, for a host that has its own catalog and divides files into ranges of bytes: its table opens a split
 * with {@link #open}. Immutable and thread-safe. It holds nothing open, so it may be cached while the file stays the same.
 */
public final class ParquetFooter {
    private final RangedFile file;

    private ParquetFooter(RangedFile file) {
        this.file = file;
    }

    /**
     * Fetches a footer, and parses it on the thread that delivers it. The reader stays the host's, and also serves {@link
     * #open}.
     */
    public static CompletableFuture<ParquetFooter> read(FileSet.Entry file, RangeReader reader) {
        return RangedFile.read(new HostFile(file.name(), file.size(), Objects.requireNonNull(reader, "reader")::read))
                .thenApply(ParquetFooter::new);
    }

    /** The columns that {@link Parquet#table} would give this file. */
    public RowType rowType() {
        return file.rowType();
    }

    /** The writer's keys and values. A key without a value is left out. */
    public Map<String, String> metadata() {
        return file.metadata();
    }

    /**
     * A column's physical type, such as {@code INT96}, or {@code GROUP} if it is nested. Where values are converted as they
     * are read, a space and one of {@code UNSIGNED}, {@code MILLIS}, {@code NANOS}, {@code FLOAT16}, {@code UUID} and
     * {@code INTERVAL} follow.
     */
    public String storedType(String column) {
        return file.storedType(column);
    }

    /**
     * A source, which the caller closes, of the row groups whose midpoints are in a range of bytes, in the file's order. So
     * ranges that cover a file give each row once. Nothing is read yet, but a codec that is not supported is refused now.
     *
     * <p>The scan's type for a column may be a wider integer, a DOUBLE for a REAL, a decimal of more digits and the same
     * scale, the other kind of timestamp, or text for bytes and the reverse. Any other is a {@code TYPE_MISMATCH}.
     *
     * @param stored the file's name for each of the scan's columns that is read from it; none may be there twice
     * @param constants values for its other columns, such as a partition's. A column that is in neither map is null.
     */
    public BatchSource open(
            long offset,
            long length,
            ScanContext scan,
            Map<String, String> stored,
            Map<String, ? extends @Nullable Object> constants) {
        if (offset < 0 || length < 0) {
            throw new SluiceException(INVALID_ARGUMENT, "there is no range of " + length + " bytes at " + offset);
        }
        if (Set.copyOf(stored.values()).size() < stored.size()) {
            throw new SluiceException(INVALID_ARGUMENT, "a column of the file is named twice in " + stored);
        }
        Map<String, String> read = new LinkedHashMap<>();
        Map<String, @Nullable Object> others = new HashMap<>();
        for (String name : scan.columns().names()) {
            String column = stored.get(name);
            if (column != null) {
                read.put(name, column);
            } else {
                others.put(name, constants.get(name));
            }
        }
        RowType columns = scan.columns().select(List.copyOf(read.keySet()));
        return new PiecesSource(
                file.part(new Range(offset, length), columns, name -> Objects.requireNonNull(read.get(name))),
                others,
                scan);
    }
}

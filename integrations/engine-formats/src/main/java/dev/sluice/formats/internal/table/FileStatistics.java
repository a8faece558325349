package dev.sluice.formats.internal.table;

import static dev.sluice.error.ErrorCode.CANCELED;

import dev.sluice.connector.TableStatistics;
import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.storage.ReadErrors;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A file table's statistics, from the names of all its files and the metadata of a few. It reads no rows. Thread-safe. */
final class FileStatistics implements TableStatistics {
    private static final int SAMPLED_FILES = 8;
    private static final ColumnPart NOTHING = new ColumnPart(0, OptionalLong.empty(), null, null);

    private final int listingHash;
    private final List<FileContents> sample;

    /** The size of all the files over that of the sample. */
    private final double times;

    private final long rows;
    private final Map<String, ColumnPart> columns = new ConcurrentHashMap<>();

    /** Waits for the sample's metadata. The first and the last file are in it, since they often hold the extremes. */
    FileStatistics(List<ListedFile> files, ContentsCache cache, PartitionColumns partitions) {
        int count = Math.min(files.size(), SAMPLED_FILES);
        List<ListedFile> sampled = IntStream.range(0, count)
                .mapToObj(i -> files.get(i * (files.size() - 1) / Math.max(1, count - 1)))
                .toList();
        this.listingHash = files.hashCode();
        this.sample = sampled.stream()
                .map(listed -> ReadErrors.await(
                        cache.describe(listed.file(), Runnable::run),
                        listed.file().name()))
                .toList();
        this.times = bytes(files) / Math.max(1, bytes(sampled));
        this.rows = Math.round(
                times * sample.stream().mapToDouble(FileContents::estimateRows).sum());
        partitions.type().names().forEach(key -> columns.put(key, ofFolders(files, partitions, key)));
    }

    /** A file that cannot be read is for the scan to report, which may not even need it. */
    static <T> T orElse(Supplier<T> estimate, T unknown) {
        try {
            return estimate.get();
        } catch (SluiceException e) {
            if (e.code() == CANCELED) {
                throw e;
            }
            return unknown;
        }
    }

    /** Whether the files are very likely still these. */
    boolean describes(List<ListedFile> files) {
        return files.hashCode() == listingHash;
    }

    @Override
    public OptionalLong rowCount() {
        return OptionalLong.of(rows);
    }

    @Override
    public OptionalLong distinctCount(String column) {
        return whole(column).distinct();
    }

    @Override
    public Optional<Object> min(String column) {
        return Optional.ofNullable(whole(column).min());
    }

    @Override
    public Optional<Object> max(String column) {
        return Optional.ofNullable(whole(column).max());
    }

    private ColumnPart whole(String column) {
        return orElse(() -> columns.computeIfAbsent(column, this::ofFiles), NOTHING);
    }

    private ColumnPart ofFiles(String column) {
        List<FileContents> having =
                sample.stream().filter(file -> file.rowType().contains(column)).toList();
        // A file that was written after the table was made may have another type, whose bounds compare with no others.
        if (having.stream().map(file -> file.rowType().type(column)).distinct().count() > 1) {
            return NOTHING;
        }
        return ColumnPart.whole(
                having.stream().flatMap(file -> file.parts(column).stream()).toList(), times);
    }

    private ColumnPart ofFolders(List<ListedFile> files, PartitionColumns partitions, String key) {
        List<Object> values = files.stream()
                .map(file -> partitions.value(file, key))
                .filter(Objects::nonNull)
                .distinct()
                .sorted(ColumnPart::compare)
                .toList();
        return values.isEmpty()
                ? NOTHING
                : new ColumnPart(rows, OptionalLong.of(values.size()), values.get(0), values.get(values.size() - 1));
    }

    private static double bytes(List<ListedFile> files) {
        return files.stream().mapToDouble(listed -> listed.file().size()).sum();
    }
}

package dev.sluice.formats.internal.table;

import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.connector.TableStatistics;
import dev.sluice.formats.internal.storage.ReadErrors;
import dev.sluice.type.RowType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** A table over files of one format. Its columns are fixed when it is made, and each task lists its files anew. Thread-safe. */
public final class FileTable implements Table {
    /** How many files are described at a time. */
    static final int FILES_AHEAD = 16;

    private final FileFormat format;
    private final Listing listing;
    private final ContentsCache cache;
    private final PartitionColumns partitions;
    private final RowType rowType;
    private volatile @Nullable FileStatistics statistics;

    private FileTable(FileFormat format, Listing listing, long cacheBytes) {
        this.format = format;
        this.listing = listing;
        this.cache = new ContentsCache(format, cacheBytes);
        List<ListedFile> files = ReadErrors.await(listing.list(Runnable::run), listing.name());
        RowType stored = format.merge(describe(files, cache, cacheBytes));
        this.partitions = PartitionColumns.of(files, stored);
        this.rowType = partitions.after(stored);
    }

    /** Lists and describes every file, and waits for that. */
    public static Table of(FileFormat format, Listing listing) {
        return of(format, listing, ContentsCache.MAX_BYTES);
    }

    static Table of(FileFormat format, Listing listing, long cacheBytes) {
        return new FileTable(format, listing, cacheBytes);
    }

    @Override
    public RowType rowType() {
        return rowType;
    }

    @Override
    public String name() {
        return format.name() + " " + listing.name();
    }

    @Override
    public TableStatistics statistics() {
        return FileStatistics.orElse(this::currentStatistics, TableStatistics.UNKNOWN);
    }

    @Override
    public TableSnapshot snapshot() {
        return new Snapshot();
    }

    private TableStatistics currentStatistics() {
        List<ListedFile> files = ReadErrors.await(listing.list(Runnable::run), listing.name());
        FileStatistics known = statistics;
        if (known == null || !known.describes(files)) {
            known = new FileStatistics(files, cache, partitions);
            statistics = known;
        }
        return known;
    }

    /** Past {@code maxBytes}, leaves out files that have the same columns as an earlier one. */
    private static List<FileContents> describe(List<ListedFile> files, ContentsCache cache, long maxBytes) {
        // There is no engine yet, whose blocking executor could be used.
        ExecutorService blocking = Executors.newFixedThreadPool(Math.min(files.size(), FILES_AHEAD), job -> {
            Thread thread = new Thread(job, "sluice-describe");
            thread.setDaemon(true);
            return thread;
        });
        try {
            List<FileContents> described = new ArrayList<>();
            Set<RowType> types = new HashSet<>();
            Queue<CompletableFuture<FileContents>> ahead = new ArrayDeque<>();
            Iterator<ListedFile> unasked = files.iterator();
            long bytes = 0;
            for (ListedFile listed : files) {
                while (ahead.size() < FILES_AHEAD && unasked.hasNext()) {
                    ahead.add(cache.describe(unasked.next().file(), blocking));
                }
                FileContents contents =
                        ReadErrors.await(ahead.remove(), listed.file().name());
                bytes += contents.heapBytes();
                if (types.add(contents.rowType()) || bytes <= maxBytes) {
                    described.add(contents);
                }
            }
            return described;
        } finally {
            blocking.shutdownNow();
        }
    }

    private final class Snapshot implements TableSnapshot {
        // Guarded by this.
        private @Nullable CompletableFuture<List<ListedFile>> files;

        @Override
        public synchronized SplitSource splits(ScanContext scan) {
            if (files == null) {
                files = listing.list(scan.task().blockingExecutor());
            }
            return new FileSplits(files, format, cache, partitions, scan);
        }

        @Override
        public BatchSource open(Split split, ScanContext scan) {
            return ((FileSplit) split).open(scan);
        }
    }
}

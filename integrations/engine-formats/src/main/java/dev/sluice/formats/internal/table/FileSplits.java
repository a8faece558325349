package dev.sluice.formats.internal.table;

import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.storage.Recycler;
import dev.sluice.formats.internal.storage.TaskExecutor;
import dev.sluice.type.RowType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Lists the pieces of a table's files for one scan, in order, while it describes a few files ahead. Thread-safe.
 *
 * <p>The monitor keeps the scan's memory from being used after {@link #close}. The host's reader is called under it, and a
 * host may end a read under a lock that its reader takes. So after a wait the listing goes on in the blocking executor, never
 * on the thread that ended the read.
 */
final class FileSplits implements SplitSource {
    /** How many files one call may skip before it leaves the rest to the blocking executor. */
    private static final int FILES_IN_A_TURN = 256;

    private final CompletableFuture<List<ListedFile>> listing;
    private final FileFormat format;
    private final ContentsCache cache;
    private final PartitionColumns partitions;
    private final ScanContext scan;
    private final Executor blocking;
    private final Recycler recycler;

    // Guarded by this.
    private final ConstantFilter filter;
    private final Queue<CompletableFuture<List<Split>>> ahead = new ArrayDeque<>();
    private int nextFile;
    private long listedSplits;
    private boolean closed;

    private volatile OptionalLong estimatedCount = OptionalLong.empty();

    FileSplits(
            CompletableFuture<List<ListedFile>> listing,
            FileFormat format,
            ContentsCache cache,
            PartitionColumns partitions,
            ScanContext scan) {
        this.listing = listing;
        this.format = format;
        this.cache = cache;
        this.partitions = partitions;
        this.scan = scan;
        this.blocking = new TaskExecutor(scan.task());
        this.recycler = new Recycler(scan.task().memoryLimit());
        this.filter = new ConstantFilter(scan);
    }

    @Override
    public CompletableFuture<List<Split>> next() {
        CompletableFuture<List<Split>> answer = new CompletableFuture<>();
        answerAfter(listing, answer);
        return answer;
    }

    /** Supposes that the files to come have as many splits each as those so far. */
    @Override
    public OptionalLong estimatedCount() {
        return estimatedCount;
    }

    @Override
    public synchronized void close() {
        closed = true;
        filter.close();
        recycler.close();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback fails the answer with whatever goes wrong.
    private void answerAfter(CompletableFuture<?> awaited, CompletableFuture<List<Split>> answer) {
        awaited.whenComplete((value, ignored) -> {
            try {
                // A wait fails if the executor refuses it, and this is then the thread that ended the read.
                awaited.join();
                List<Split> splits = new ArrayList<>();
                CompletableFuture<?> wait = advance(listing.join(), splits);
                if (wait == null) {
                    answer.complete(splits);
                } else {
                    answerAfter(wait, answer);
                }
            } catch (RuntimeException | Error e) {
                // A read that was cancelled because no more rows are wanted is no failure.
                if (scan.task().isCancelled()) {
                    answer.complete(List.of());
                } else {
                    answer.completeExceptionally(e);
                }
            }
        });
    }

    /** Adds the splits of the next file that has any, or returns what to wait for. It does neither at the end. */
    private synchronized @Nullable CompletableFuture<?> advance(List<ListedFile> files, List<Split> splits) {
        int turnEnd = nextFile + FILES_IN_A_TURN;
        while (!closed && splits.isEmpty()) {
            while (ahead.size() < FileTable.FILES_AHEAD && nextFile < Math.min(turnEnd, files.size())) {
                start(files.get(nextFile++));
            }
            if (ahead.isEmpty()) {
                return nextFile == files.size() ? null : CompletableFuture.runAsync(() -> {}, blocking);
            }
            if (!ahead.element().isDone()) {
                return ahead.element().handleAsync((described, failure) -> true, blocking);
            }
            splits.addAll(ahead.remove().join());
            listedSplits += splits.size();
            if (listedSplits > 0) {
                estimatedCount = OptionalLong.of(listedSplits * files.size() / (nextFile - ahead.size()));
            }
        }
        return null;
    }

    private void start(ListedFile listed) {
        partitions.checkKeys(listed);
        Map<String, @Nullable Object> constants = new HashMap<>();
        for (String key : partitions.type().names()) {
            if (scan.columns().contains(key)) {
                constants.put(key, partitions.value(listed, key));
            }
        }
        if (filter.keeps(constants)) {
            CompletableFuture<FileContents> described = cache.describe(listed.file(), blocking);
            Executor here = Runnable::run;
            ahead.add(described.thenComposeAsync(
                    contents -> split(contents, constants), described.isDone() ? here : blocking));
        }
    }

    private synchronized CompletableFuture<List<Split>> split(
            FileContents contents, Map<String, @Nullable Object> constants) {
        RowType stored = contents.rowType();
        for (String name : scan.columns().names()) {
            if (!stored.contains(name)) {
                constants.putIfAbsent(name, null);
            } else if (!constants.containsKey(name)
                    && !format.reads(stored.type(name), scan.columns().type(name))) {
                throw new SluiceException(
                        TYPE_MISMATCH,
                        "column \"" + name + "\" is " + scan.columns().type(name) + " in the table but "
                                + stored.type(name) + " in " + contents.file().name()
                                + ", which is newer than the table");
            }
        }
        if (closed || !filter.keeps(constants)) {
            return completedFuture(List.of());
        }
        return contents.split(StoredScan.of(scan, constants.keySet()))
                .thenApply(pieces -> pieces.stream()
                        .<Split>map(piece -> new FileSplit(piece, constants, recycler))
                        .toList());
    }
}

package dev.sluice.formats.internal.table;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.error.ErrorCode.AMBIGUOUS_FILE;
import static dev.sluice.error.ErrorCode.SOURCE_FAILED;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.formats.internal.storage.CodedErrors.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.formats.internal.storage.HostFile;
import dev.sluice.formats.internal.storage.MemoryStorage;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileTableTest {
    /** With one thread of each kind, a call that held either would stop every other task. */
    private static final ExecutorService BLOCKING = Executors.newSingleThreadExecutor();

    private static final Engine ENGINE =
            Engine.builder().threads(1).blockingExecutor(BLOCKING).build();

    private final LinesFormat format = new LinesFormat();
    private final MemoryStorage storage = new MemoryStorage();

    @TempDir
    Path root;

    @AfterAll
    static void closeEngine() throws InterruptedException {
        BLOCKING.shutdown();
        assertThat(BLOCKING.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        ENGINE.close();
    }

    @Test
    void filesArePairedByNameAndReadInOrder() throws IOException {
        write("1", "a b", "1 2", "3 4");
        write("2", "b a", "6 5");
        write("3", "c");
        write("4", "c a", "8 7");
        Table table = table();

        assertThat(table.rowType().names()).containsExactly("a", "b", "c");
        assertThat(rows(scan(table))).isEqualTo("[[1, 2, null], [3, 4, null], [5, 6, null], [7, null, 8]]");
        assertThat(rows(scan(table).aggregate(List.of(), count().as("n")))).isEqualTo("[[4]]");
        assertThat(rows(scan(table).select("c").limit(3, 1))).isEqualTo("[[null], [null], [8]]");
    }

    @Test
    void aFilterOnAColumnThatAFileLacksKeepsOrSkipsItWhole() throws IOException {
        write("1", "a", "1");
        write("2", "a b", "2 3");
        Table table = table();

        assertThat(rows(scan(table).filter(col("b").gt(0)))).isEqualTo("[[2, 3]]");
        assertThat(format.opened).hasSize(1);
        assertThat(rows(scan(table).filter(col("b").isNull()))).isEqualTo("[[1, null]]");
        assertThat(format.opened.get(1).columns().names()).containsExactly("a");
        assertThat(format.opened.get(1).filters()).isEmpty();
    }

    @Test
    void foldersBecomeTypedColumns() throws IOException {
        write("n=-1/day=2024-02-29/zip=01234/a%20b=x%2F%C3%A9+100%/f", "v", "1");
        write("n=2/day=NULL/zip=99999/a%20b=/f", "v", "2");
        write("n=__HIVE_DEFAULT_PARTITION__/plain/zip=1/day=2024-03-01/a%20b=$1=%24/f", "v", "3");
        Table table = table();

        assertThat(table.rowType())
                .isEqualTo(RowType.of("v", Type.BIGINT, "n", Type.BIGINT, "day", Type.DATE)
                        .and("zip", Type.VARCHAR)
                        .and("a b", Type.VARCHAR));
        assertThat(rows(scan(table)))
                .isEqualTo(
                        "[[1, -1, 2024-02-29, 01234, x/é+100%], [2, 2, null, 99999, ], [3, null, 2024-03-01, 1, $1=$]]");
    }

    @Test
    void aFolderOverridesAStoredColumnAndKeepsItsType() throws IOException {
        write("k=1/f", "k* v", "9 5");
        Table table = table();

        assertThat(table.rowType()).isEqualTo(RowType.of("v", Type.BIGINT, "k", Type.INTEGER));
        assertThat(rows(scan(table).filter(col("k").eq(1)))).isEqualTo("[[5, 1]]");
    }

    @Test
    void filesMustAgreeOnTheirKeys() throws IOException {
        write("k=1/f", "v", "1");
        Table table = table();
        write("loose", "v", "2");

        assertFails(this::table, AMBIGUOUS_FILE, "loose", "[k]", "FileSet.matching");
        assertFails(() -> rows(scan(table)), AMBIGUOUS_FILE, "loose");
        write("k=1/k=2/f", "v", "1");
        assertFails(this::table, AMBIGUOUS_FILE, "two partition folders");
    }

    @Test
    void partitionsAreSkippedBeforeTheyAreDescribed() {
        Table table = hosted(2000, 0);

        assertThat(rows(scan(table).filter(col("k").in(3, 1999)))).isEqualTo("[[3, 3], [1999, 1999]]");
        assertThat(format.described).containsExactly("k=3/f", "k=1999/f");
    }

    @Test
    void aJoinsKeysSkipPartitions() {
        PlanBuilder keys = PlanBuilder.values(RowType.of("wanted", Type.BIGINT), List.of(List.of(2), List.of(40)));

        assertThat(rows(scan(hosted(50, 0)).join(keys, "k", "wanted").select("v")))
                .isEqualTo("[[2], [40]]");
        assertThat(format.described).containsExactly("k=2/f", "k=40/f");
    }

    @Test
    void aLimitLeavesMostFilesUnread() {
        assertThat(rows(scan(hosted(200, 0)).limit(1))).isEqualTo("[[0, 0]]");
        assertThat(format.described).hasSizeLessThan(2 * FileTable.FILES_AHEAD);
        assertThat(format.opened.get(0).limit()).isOne();
    }

    @Test
    void thePiecesOfAScanShareArraysThatTheNextScanNeverSees() throws IOException {
        write("1", ("a" + ("\n" + "0".repeat(20_000)).repeat(49)).split("\n", -1));
        rows(scan(table()));
        List<byte[]> first = List.copyOf(format.arrays);
        assertThat(first).hasSizeBetween(1, 4);

        format.arrays.clear();
        rows(scan(table()));
        assertThat(first.stream().noneMatch(format.arrays::contains)).isTrue();
    }

    @Test
    void contentsAreCachedWithinABound() {
        rows(scan(hosted(3, 3 * LinesFormat.CONTENTS_BYTES)));
        assertThat(format.described).isEmpty();

        rows(scan(hosted(3, 2 * LinesFormat.CONTENTS_BYTES)));
        assertThat(format.described).contains("k=0/f");
    }

    @Test
    void eachTaskSeesNewAndRewrittenFiles() throws IOException {
        FileTime past = FileTime.fromMillis(1000);
        Files.setLastModifiedTime(write("1", "a b", "1 2"), past);
        Files.setLastModifiedTime(write("2", "a b", "3 4"), past);
        Table table = table();
        format.described.clear();
        write("2", "b a", "3 4");
        write("3", "new a", "5 6");

        assertThat(rows(scan(table))).isEqualTo("[[1, 2], [4, 3], [6, null]]");
        assertThat(format.described)
                .containsExactly(root.resolve("2").toString(), root.resolve("3").toString());
    }

    @Test
    void aRewriteWithinOneTickOfTheClockIsSeen() throws IOException {
        FileTime tick = FileTime.fromMillis((System.currentTimeMillis() / 1000 + 2) * 1000);
        Files.setLastModifiedTime(write("1", "a b", "1 2"), tick);
        Table table = table();
        Files.setLastModifiedTime(write("1", "b a", "1 2"), tick);

        assertThat(rows(scan(table))).isEqualTo("[[2, 1]]");
    }

    @Test
    void aLaterFileOfOtherTypesFailsTheQueriesThatReadThem() throws IOException {
        write("k=1/f", "a b", "1 2");
        Table table = table();
        Path later = write("k=x/later", "a* b", "3 4");

        assertFails(() -> rows(scan(table).select("a")), TYPE_MISMATCH, "\"a\" is BIGINT", "INTEGER in " + later);
        assertFails(() -> rows(scan(table).select("k")), TYPE_MISMATCH, "\"k\" is BIGINT", later.toString());
        assertThat(rows(scan(table).select("b"))).isEqualTo("[[2], [4]]");
        assertFails(this::table, TYPE_MISMATCH, later.toString());
    }

    @Test
    void aTaskListsOnceHoweverOftenItScans() throws IOException {
        write("1", "a", "1");
        AtomicInteger listings = new AtomicInteger();
        Table table = FileTable.of(format, new Listing() {
            @Override
            public String name() {
                return "counted";
            }

            @Override
            public CompletableFuture<List<ListedFile>> list(Executor blocking) {
                listings.incrementAndGet();
                return PathListing.of(root).list(blocking);
            }
        });
        listings.set(0);

        assertThat(rows(scan(table).unionAll(scan(table)))).isEqualTo("[[1], [1]]");
        assertThat(listings).hasValue(1);
    }

    @Test
    void aTableReadsFromAZipFile() throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(root.resolve("a.zip"), Map.of("create", true))) {
            root = zip.getPath("/");
            write("k=1/f", "v", "5", "6");
            write("k=2/f", "v", "7");

            assertThat(rows(scan(table()))).isEqualTo("[[5, 1], [6, 1], [7, 2]]");
        }
    }

    @Test
    void silentFootersAreBoundedHoldNoThreadAndAreCancelled() throws Exception {
        assertSilenceIsHarmless(hosted(100, 0), FileTable.FILES_AHEAD);
    }

    @Test
    void silentReadsHoldNoThreadAndAreCancelled() throws Exception {
        assertSilenceIsHarmless(hosted(1, Long.MAX_VALUE), 1);
    }

    /** The listing calls the reader under its monitor, so a host that answered under the reader's lock would deadlock. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHostsAnswerNeverWaitsForTheListing(boolean fails) throws Exception {
        Listed table = new Listed(hosted(1, 0), new CompletableFuture<>());
        storage.fallSilent();
        try (Task task = ENGINE.newTask(scan(table).build())) {
            task.poll();
            MemoryStorage.Request footer = storage.requests.take();
            Runnable host = fails
                    ? () -> footer.answer().completeExceptionally(new IOException("gone"))
                    : () -> storage.answer(footer);

            synchronized (table.splits.get()) {
                assertThat(CompletableFuture.runAsync(host)).succeedsWithin(Duration.ofSeconds(30));
            }
        }
    }

    @Test
    void aHostsAnswerDoesNotWaitForTheListingWhenTheBlockingExecutorIsFull() throws Exception {
        Listed table = new Listed(hosted(1, 0), new CompletableFuture<>());
        storage.fallSilent();
        Executor full = job -> {
            throw new RejectedExecutionException("full");
        };
        try (Engine engine = Engine.builder().blockingExecutor(full).build();
                Task task = engine.newTask(scan(table).build())) {
            task.poll();
            MemoryStorage.Request footer = storage.requests.take();

            synchronized (table.splits.get()) {
                assertThat(CompletableFuture.runAsync(() -> storage.answer(footer)))
                        .succeedsWithin(Duration.ofSeconds(30));
            }

            assertThatThrownBy(task::toRows)
                    .hasFieldOrPropertyWithValue("code", SOURCE_FAILED)
                    .hasRootCauseInstanceOf(RejectedExecutionException.class);
        }
    }

    @Test
    void aListingThatIsClosedInFlightAsksForNoMoreAndGivesNoSplit() throws Exception {
        Listed table = new Listed(hosted(100, 0), new CompletableFuture<>());
        storage.fallSilent();
        try (Task task = ENGINE.newTask(scan(table).build())) {
            task.poll();
            List<MemoryStorage.Request> footers = new ArrayList<>();
            while (footers.size() < FileTable.FILES_AHEAD) {
                footers.add(storage.requests.take());
            }

            table.splits.get().close();
            footers.forEach(storage::answer);

            assertThat(task.toRows()).isEmpty();
        }
        assertThat(storage.requests).isEmpty();
        assertThat(format.opened).isEmpty();
    }

    /** Shows a test the listing of its one scan. */
    private record Listed(Table table, CompletableFuture<SplitSource> splits) implements Table {
        @Override
        public RowType rowType() {
            return table.rowType();
        }

        @Override
        public TableSnapshot snapshot() {
            TableSnapshot snapshot = table.snapshot();
            return new TableSnapshot() {
                @Override
                public SplitSource splits(ScanContext scan) {
                    splits.complete(snapshot.splits(scan));
                    return splits.join();
                }

                @Override
                public BatchSource open(Split split, ScanContext scan) {
                    return snapshot.open(split, scan);
                }
            };
        }
    }

    private void assertSilenceIsHarmless(Table table, int requestCount) throws Exception {
        write("1", "a", "1");
        storage.fallSilent();
        List<MemoryStorage.Request> requests = new ArrayList<>();
        try (Task task = ENGINE.newTask(scan(table).build())) {
            task.start(2);
            while (requests.size() < requestCount) {
                requests.add(storage.requests.take());
            }
            assertThat(rows(scan(table()))).isEqualTo("[[1]]");

            task.cancel();
            assertThat(task.state()).isEqualTo(TaskState.CANCELED);
        }
        for (MemoryStorage.Request request : requests) {
            assertThat(request.answer()
                            .handle((bytes, failure) -> request.answer().isCancelled())
                            .get(1, TimeUnit.MINUTES))
                    .isTrue();
        }
        assertThat(storage.requests).isEmpty();
    }

    private Table hosted(int fileCount, long cacheBytes) {
        List<HostFile> files = IntStream.range(0, fileCount)
                .mapToObj(i -> storage.put("k=" + i + "/f", ("v\n" + i).getBytes(UTF_8)))
                .toList();
        Table table = FileTable.of(format, new HostListing(files), cacheBytes);
        format.described.clear();
        return table;
    }

    private Table table() {
        return FileTable.of(format, PathListing.of(root));
    }

    private Path write(String name, String... lines) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        return Files.writeString(root.resolve(name), String.join("\n", lines));
    }

    private static String rows(PlanBuilder plan) {
        try (Task task = ENGINE.newTask(plan.build())) {
            return task.start(1).toRows().toString();
        }
    }
}

package dev.sluice.formats;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.lit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.condition.OS.WINDOWS;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.exchange.OutputBuffers;
import dev.sluice.plan.PlanFragment;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Poll;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskState;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.io.TempDir;

/** What a write does to a folder, whatever the format. */
class WriteOperatorTest {
    private static final Engine ENGINE = Engine.create();
    private static final OutputFormat FORMAT = Parquet.format(Parquet.Codec.UNCOMPRESSED, 5_000);
    private static final RowType TYPE = RowType.of("n", Type.BIGINT);
    private static final PlanBuilder FEW = numbers(3);
    private static final PlanBuilder MANY = numbers(40_000);
    private static final byte[] OLD = "old".getBytes(UTF_8);

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void makeTheOldFile() throws IOException {
        file = Files.write(folder.resolve("out.parquet"), OLD);
    }

    @AfterAll
    static void closeEngine() {
        ENGINE.close();
    }

    @Test
    void replacesTheFileAndCountsItsRowsEachTimeThatThePlanRuns() throws IOException {
        PlanNode plan = MANY.then(FORMAT.writeTo(file)).build();
        for (int run = 0; run < 2; run++) {
            Files.write(file, OLD);
            try (Task task = ENGINE.newTask(plan)) {
                assertThat(task.toRows()).containsExactly(List.of(40_000L));
                assertThat(file).hasBinaryContent(streamed(MANY));
                assertThat(entries(folder)).containsExactly(file);
            }
        }
    }

    @Test
    void writesToAZipFileSystem() throws IOException {
        Path archive = folder.resolve("files.zip");
        try (FileSystem zip = FileSystems.newFileSystem(archive, Map.of("create", "true"))) {
            write(MANY, zip.getPath("a.parquet"));
            write(FEW, zip.getPath("a.parquet"));
            assertThatThrownBy(() -> write(failing(), zip.getPath("a.parquet")))
                    .hasMessageStartingWith("DIVISION_BY_ZERO");
        }
        try (FileSystem zip = FileSystems.newFileSystem(archive)) {
            assertThat(entries(zip.getPath("/"))).containsExactly(zip.getPath("/a.parquet"));
            assertThat(Files.readAllBytes(zip.getPath("a.parquet"))).isEqualTo(streamed(FEW));
        }
        assertThat(entries(folder)).containsExactlyInAnyOrder(file, archive);
    }

    @Test
    void aFailureAfterManyRowsLeavesTheFolderAsItWas() throws IOException {
        assertThatThrownBy(() -> write(failing(), file)).hasMessageStartingWith("DIVISION_BY_ZERO");
        assertUntouched();
    }

    @Test
    void aCancelAtAnyStepLeavesTheOldFileOrLosesToTheNewOne() throws IOException {
        Queue<Runnable> disk = new ArrayDeque<>();
        PlanNode plan = MANY.then(FORMAT.writeTo(file)).build();
        TaskOptions smallQueue = TaskOptions.builder().memoryLimit(1 << 20).build();
        try (Engine engine = Engine.builder().blockingExecutor(disk::add).build()) {
            int steps = 0;
            TaskState outcome;
            do {
                Task task = engine.newTask(plan, smallQueue);
                steps++;
                for (int step = 0; step < steps; step++) {
                    if (!disk.isEmpty()) {
                        disk.remove().run();
                    } else if (task.poll() instanceof Poll.Ready ready) {
                        ready.batch().close();
                    }
                }
                task.cancel();
                while (!task.completion().isDone()) {
                    disk.remove().run();
                }
                outcome = task.state();
                if (outcome == TaskState.CANCELED) {
                    assertUntouched();
                }
                assertThat(engine.memory().usedBytes()).isZero();
            } while (outcome == TaskState.CANCELED);

            assertThat(outcome).isEqualTo(TaskState.FINISHED);
            assertThat(steps).as("the steps of a write that waits for its disk").isGreaterThan(8);
            assertThat(Files.size(file)).isGreaterThan(8 * 40_000);
        }
    }

    @Test
    void aCancelThatRacesWithTheEndAgreesWithTheFile() throws IOException {
        byte[] whole = streamed(FEW);
        for (int run = 0; run < 30; run++) {
            Files.write(file, OLD);
            try (Task task = ENGINE.newTask(FEW.then(FORMAT.writeTo(file)).build())) {
                var results = task.start(2);
                if (run % 3 > 0) {
                    results.next().close();
                }
                task.cancel();
                assertThat(task.completion()
                                .thenApply(state -> state == TaskState.FINISHED ? whole : OLD)
                                .join())
                        .isEqualTo(Files.readAllBytes(file));
                assertThat(entries(folder)).containsExactly(file);
            }
        }
    }

    @Test
    void everyMemoryLimitGivesTheWholeFileOrNone() throws IOException {
        Set<TaskState> outcomes = EnumSet.noneOf(TaskState.class);
        for (long limit = 16 << 10; limit <= 4 << 20; limit += limit / 2) {
            Files.write(file, OLD);
            TaskOptions options = TaskOptions.builder().memoryLimit(limit).build();
            try (Task task = ENGINE.newTask(MANY.then(FORMAT.writeTo(file)).build(), options)) {
                try {
                    assertThat(task.toRows()).containsExactly(List.of(40_000L));
                    assertThat(Files.size(file)).isGreaterThan(8 * 40_000);
                } catch (SluiceException e) {
                    assertThat(e.code()).isEqualTo(ErrorCode.MEMORY_LIMIT);
                    assertUntouched();
                }
                outcomes.add(task.state());
                assertThat(ENGINE.memory().usedBytes()).isZero();
            }
        }
        assertThat(outcomes).containsExactlyInAnyOrder(TaskState.FINISHED, TaskState.FAILED);
    }

    @Test
    void aWriteThatALimitStopsFailsItsTask() throws IOException {
        try (Task task = ENGINE.newTask(MANY.then(FORMAT.writeTo(file)).limit(0).build())) {
            assertThatThrownBy(task::toRows).hasMessageContainingAll("INVALID_PLAN", "stopped before its last row");
        }
        assertUntouched();
    }

    @Test
    void aWriteThatItsConsumersGaveUpBeforeItStartedFailsItsTask() throws IOException {
        try (OutputBuffers buffers = OutputBuffers.create();
                Task task = buffers.newTask(
                        ENGINE,
                        "writer",
                        MANY.then(FORMAT.writeTo(file)).broadcastOutput(1).build())) {
            buffers.release("writer", 0);
            assertThatThrownBy(task::toRows).hasMessageContaining("stopped before its last row");
        }
        assertUntouched();
    }

    @Test
    void aMoveThatFailsFailsTheTask() throws IOException {
        Queue<Runnable> disk = new ArrayDeque<>();
        try (Engine engine = Engine.builder().blockingExecutor(disk::add).build()) {
            Task task = engine.newTask(FEW.then(FORMAT.writeTo(file)).build());
            Poll poll = task.poll();
            while (poll instanceof Poll.Blocked) {
                disk.remove().run();
                poll = task.poll();
            }
            ((Poll.Ready) poll).batch().close();
            for (Path entry : entries(folder)) {
                if (!entry.equals(file)) {
                    Files.delete(entry);
                }
            }

            assertThatThrownBy(() -> {
                        while (task.poll() instanceof Poll.Blocked) {
                            disk.remove().run();
                        }
                    })
                    .hasMessageContainingAll("WRITE_FAILED", file.toString());
        }
        assertUntouched();
    }

    @Test
    void aFolderAndAMissingFolderAreRefused() throws IOException {
        assertThatThrownBy(() -> write(FEW, folder)).hasMessageContainingAll("WRITE_FAILED", "it is a folder");
        assertThatThrownBy(() -> write(FEW, folder.resolve("no/such.parquet")))
                .hasMessageContainingAll("WRITE_FAILED", "there is no folder");
        assertUntouched();
    }

    @Test
    @DisabledOnOs(WINDOWS)
    void aLinkIsWrittenThroughAndALoopIsRefused() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), file.getFileName());
        Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));

        write(FEW, link);

        assertThat(link).isSymbolicLink();
        assertThat(file).hasBinaryContent(streamed(FEW));
        assertThatThrownBy(() -> write(FEW, loop)).hasMessageContainingAll("WRITE_FAILED", "symbolic links");
    }

    @Test
    @DisabledOnOs(WINDOWS)
    void aReplacedFileKeepsItsPermissionsAndANewOneHasTheUsual() throws IOException {
        write(FEW, folder.resolve("new"));
        assertThat(Files.getPosixFilePermissions(folder.resolve("new"))).isEqualTo(Files.getPosixFilePermissions(file));

        for (String mode : List.of("rw-------", "rw-rw-rw-")) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
            write(FEW, file);
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo(mode);
        }
    }

    @Test
    void ofTwoTasksWithOneTargetTheLastToFinishWins() {
        try (Task slow = ENGINE.newTask(MANY.then(FORMAT.writeTo(file)).build())) {
            var results = slow.start(1);
            write(FEW, file);
            assertThat(file).hasBinaryContent(streamed(FEW));

            results.toRows();
            assertThat(file).hasBinaryContent(streamed(MANY));
        }
    }

    @Test
    void barriersGroupsAndASecondWriteAreRefused() throws IOException {
        try (MemoryTable table = MemoryTable.ofRows(TYPE, List.of(List.of(1L)))) {
            PlanNode fed =
                    PlanBuilder.scan(table, "in").then(FORMAT.writeTo(file)).build();
            try (Task task = ENGINE.newTask(fed)) {
                assertThatThrownBy(task::barrier).hasMessageContainingAll("INVALID_STATE", "Write[");
            }
            try (Task task = ENGINE.newTask(PlanFragment.grouped(fed, Set.of("in"), 2, 1))) {
                assertThatThrownBy(task::toRows).hasMessageContainingAll("INVALID_PLAN", "without groups");
            }
        }
        assertThatThrownBy(() -> write(FEW.then(FORMAT.writeTo(folder.resolve("other"))), file))
                .hasMessageContainingAll("INVALID_PLAN", "already commits");
        assertUntouched();
    }

    private void assertUntouched() throws IOException {
        assertThat(entries(folder)).containsExactly(file);
        assertThat(file).hasBinaryContent(OLD);
    }

    private static PlanBuilder numbers(int count) {
        return PlanBuilder.values(
                TYPE, LongStream.range(0, count).mapToObj(List::of).toList());
    }

    private static PlanBuilder failing() {
        return MANY.project(lit(1L << 40).dividedBy(col("n").minus(39_000L)).as("n"));
    }

    private static void write(PlanBuilder plan, Path target) {
        try (Task task = ENGINE.newTask(plan.then(FORMAT.writeTo(target)).build())) {
            task.toRows();
        }
    }

    private static byte[] streamed(PlanBuilder plan) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Task task = ENGINE.newTask(plan.build());
                BatchWriter writer = FORMAT.open(TYPE, bytes, ENGINE.memory())) {
            task.forEach(writer::write);
            writer.finish();
        }
        return bytes.toByteArray();
    }

    private static List<Path> entries(Path folder) throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            return all.toList();
        }
    }
}

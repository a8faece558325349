package dev.sluice.runtime;

import static dev.sluice.error.ErrorCode.DISK_FULL;
import static dev.sluice.error.ErrorCode.SPILL_DAMAGED;
import static dev.sluice.error.ErrorCode.SPILL_FAILED;
import static dev.sluice.error.ErrorCode.SPILL_LIMIT;
import static dev.sluice.internal.exchange.Numbers.numbers;
import static dev.sluice.internal.exchange.Numbers.rows;
import static dev.sluice.internal.testing.ForcedSpills.AT_EVERY_CHANCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.internal.testing.Sweep;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.NodeStats;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskStats;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class SpillFilesTest {
    private static final int FEW = 10_000;
    private static final int MANY = 400_000;

    @TempDir
    Path folder;

    @Test
    void aUsersOperatorSpillsAtAnyPoint() {
        Sweep sweep = Sweep.of(hold(7)).withDrivers(1).withBatchRows(2).inOrder();

        assertThat(sweep.spillAtEachChance()).isEqualTo(rows(0, 7));
        sweep.withSpills(AT_EVERY_CHANCE).failEachAllocation();
        sweep.cancelAtEachCall();
    }

    @Test
    void spilledBytesShowForTheOperatorTheNodeAndTheTask() {
        try (Engine engine = newEngine(folder)) {
            TaskStats stats = spill(engine, FEW).stats();

            NodeStats hold = stats.nodes().get(1);
            assertThat(stats.spilledBytes())
                    .isBetween(8L * FEW, 8L * FEW + 100)
                    .isEqualTo(hold.spilledBytes())
                    .isEqualTo(hold.operators().get(0).spilledBytes());
            assertThat(stats.toString().lines().filter(line -> line.contains("spilled 78.2 KiB")))
                    .hasSize(2);
        }
    }

    @Test
    void noSpillMakesNoDirectory() {
        try (Engine engine = newEngine(folder.resolve("spills"));
                Task task = engine.newTask(hold(FEW))) {
            assertThat(task.toRows()).hasSize(FEW);
            assertThat(task.stats().toString()).doesNotContain("spilled");
            assertThat(folder).isEmptyDirectory();
        }
    }

    @Test
    void filesAreGoneAtCompletionAndTheDirectoryWithTheEngine() {
        try (Engine engine = newEngine(folder);
                Task task = spilled(engine)) {
            CompletableFuture<List<Path>> atCompletion = task.completion().thenApply(state -> realFiles());
            assertThat(realFiles()).hasSize(1);
            assertThat(engine.gauges().spillFileBytes()).isEqualTo(128 << 10);

            task.cancel();

            assertThat(atCompletion.join()).isEmpty();
            assertThat(engine.gauges().spillFileBytes()).isZero();
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aDiskLimitFailsOnlyTheQueryThatPassesIt() {
        try (Engine engine =
                Engine.builder().spillDirectory(folder).spillLimit(1 << 20).build()) {
            assertFailed(spill(engine, MANY).failure(), SPILL_LIMIT, "1 MiB", "engine's spillLimit", "Hold");
            CheckedRun limited = spill(engine, FEW, TaskOptions.builder().spillLimit(64 << 10));
            assertFailed(limited.failure(), SPILL_LIMIT, "64 KiB", "task's spillLimit");

            assertThat(spill(engine, FEW).rows()).isEqualTo(rows(0, FEW));
        }
    }

    @Test
    void aDirectoryThatCannotBeMadeFailsOnlyQueriesThatSpillMeanwhile() throws IOException {
        Path obstacle = Files.createFile(folder.resolve("spills"));
        try (Engine engine = newEngine(obstacle);
                Task inMemory = engine.newTask(hold(FEW))) {
            assertThat(inMemory.toRows()).hasSize(FEW);
            assertFailed(spill(engine, FEW).failure(), SPILL_FAILED, obstacle.toString(), "spillDirectory");

            Files.delete(obstacle);

            assertThat(spill(engine, FEW).rows()).isEqualTo(rows(0, FEW));
        }
    }

    @Test
    void aDamagedFileFailsOnlyItsQuery() throws IOException {
        try (Engine engine = newEngine(folder);
                Task victim = spilled(engine)) {
            Path file = realFiles().get(0);
            try (Task bystander = spilled(engine)) {
                Files.write(file, new byte[8 * FEW], StandardOpenOption.WRITE);

                assertThatThrownBy(victim::toRows)
                        .isInstanceOfSatisfying(
                                SluiceException.class, error -> assertFailed(error, SPILL_DAMAGED, file.toString()));
                assertThat(bystander.toRows()).isEqualTo(rows(4096, FEW));
            }
        }
        assertThat(folder).isEmptyDirectory();
    }

    /** The system refuses the child's writes past 1 MiB or so, as it does those to a full disk. */
    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aFullDiskFailsOnlyTheQueryThatFillsIt() throws Exception {
        Process child = new ProcessBuilder(
                        "sh",
                        "-c",
                        "ulimit -f 2048 && LC_ALL=C exec \"$0\" \"$@\"",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        OnASmallDisk.class.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();

        String output = new String(child.getInputStream().readAllBytes(), UTF_8);

        assertThat(child.waitFor()).as(output).isZero();
        assertThat(output).contains(DISK_FULL + ": the disk has no room to spill to " + folder, FEW + " rows");
        assertThat(folder).isEmptyDirectory();
    }

    static final class OnASmallDisk {
        public static void main(String[] arguments) {
            try (Engine engine = newEngine(Path.of(arguments[0]))) {
                System.out.println(spill(engine, MANY).failure());
                System.out.println(spill(engine, FEW).rows().size() + " rows");
            }
        }
    }

    private static Engine newEngine(Path directory) {
        return Engine.builder().spillDirectory(directory).build();
    }

    private static PlanNode hold(int count) {
        return numbers(count).then(Hold::new).build();
    }

    private static CheckedRun spill(Engine engine, int count) {
        return spill(engine, count, TaskOptions.builder());
    }

    private static CheckedRun spill(Engine engine, int count, TaskOptions.Builder options) {
        return CheckedRun.of(engine, hold(count), options, spiller(), Task::toRows);
    }

    /** A task that has given its first batch, and has the rest on disk. */
    private static Task spilled(Engine engine) {
        Task task = engine.newTask(
                hold(FEW),
                TaskOptions.builder().attribute(TaskHooks.class, spiller()).build());
        try (Batch first = task.next()) {
            assertThat(first.rowCount()).isEqualTo(4096);
        }
        return task;
    }

    private static ProtocolChecker spiller() {
        return new ProtocolChecker(1, false, chance -> true);
    }

    private List<Path> realFiles() {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(path -> path.toString().endsWith(".spill")).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void assertFailed(SluiceException error, ErrorCode code, String... words) {
        assertThat(error).hasMessageStartingWith(code + ": ").hasMessageContainingAll(words);
    }
}

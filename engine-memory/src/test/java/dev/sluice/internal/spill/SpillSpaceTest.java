package dev.sluice.internal.spill;

import static dev.sluice.error.ErrorCode.DISK_FULL;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.INVALID_STATE;
import static dev.sluice.error.ErrorCode.SPILL_LIMIT;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;
import static dev.sluice.internal.spill.PagedFile.PAGE_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class SpillSpaceTest extends SpillFixture {
    @Test
    void nothingIsOnDiskBeforeTheFirstWriteOrAfterTheClose() throws IOException {
        SpillStore store = newStore();
        SpillSpace space = store.newSpace(Long.MAX_VALUE);
        newFile(space, NUMBERS).close();
        assertThat(contents()).isEmpty();

        BlockFile leftOpen = fileOfNumbers(space, 0, 10);
        fileOfNumbers(space, 0, 10);
        assertThat(realFiles()).hasSize(1);
        assertThat(store.usedBytes()).isEqualTo(2 * PAGE_BYTES);

        space.close();
        assertFails(() -> read(leftOpen, 0), USE_AFTER_CLOSE);
        assertFails(() -> append(leftOpen, 0, 1), USE_AFTER_CLOSE);
        assertFails(() -> fileOfNumbers(space, 0, 1), USE_AFTER_CLOSE);
        leftOpen.close();
        assertThat(realFiles()).isEmpty();
        assertThat(store.usedBytes()).isZero();

        store.close();
        assertFails(() -> fileOfNumbers(store.newSpace(Long.MAX_VALUE), 0, 1), USE_AFTER_CLOSE);
        assertThat(contents()).isEmpty();
    }

    @Test
    void aFileCountsWhatItHolds() {
        AtomicLong reported = new AtomicLong();
        BlockFile file = newSpace().newFile(NUMBERS, pool, reported::addAndGet);

        append(file, 0, 1000);
        append(file, 0, 10);

        assertThat(file.blockCount()).isEqualTo(2);
        assertThat(file.rowCount()).isEqualTo(1010);
        assertThat(file.largestBlockBytes()).isBetween(8000L, 8020L);
        assertThat(file.bytes()).isBetween(8080L, 8120L).isEqualTo(reported.get());
        assertFails(() -> read(file, 2), INVALID_ARGUMENT);
        assertFails(() -> read(file, -1), INVALID_ARGUMENT);
    }

    @Test
    void theSpaceOfAClosedFileIsReusedOnce() throws IOException {
        SpillSpace space = newSpace();
        BlockFile first = fileOfNumbers(space, 0, 2 * PAGE_ROWS);
        BlockFile kept = fileOfNumbers(space, 1, PAGE_ROWS);

        first.close();
        BlockFile scattered = fileOfNumbers(space, 2, 3 * PAGE_ROWS);
        first.close();
        BlockFile last = fileOfNumbers(space, 3, PAGE_ROWS);

        assertThat(Files.size(realFiles().get(0))).isBetween(4L * PAGE_BYTES, 5L * PAGE_BYTES);
        assertThat(read(kept, 0)).isEqualTo(range(1, PAGE_ROWS));
        assertThat(read(scattered, 0)).isEqualTo(range(2, 3 * PAGE_ROWS));
        assertThat(read(last, 0)).isEqualTo(range(3, PAGE_ROWS));
        assertFails(() -> read(first, 0), USE_AFTER_CLOSE);
    }

    @Test
    void aTaskStopsAtItsLimitAndKeepsWhatItWrote() throws IOException {
        BlockFile file = fileOfNumbers(keep(newStore().newSpace(2 * PAGE_BYTES)), 0, PAGE_ROWS);

        assertFails(() -> append(file, 0, 2 * PAGE_ROWS), SPILL_LIMIT, "128 KiB", "task's spillLimit");
        append(file, 5, 10);

        assertThat(Files.size(realFiles().get(0))).isEqualTo(2 * PAGE_BYTES);
        assertThat(read(file, 0)).isEqualTo(range(0, PAGE_ROWS));
        assertThat(read(file, 1)).isEqualTo(range(5, 10));
    }

    @Test
    void tasksShareTheEnginesLimit() throws IOException {
        SpillStore store = keep(new SpillStore(folder, OptionalLong.of(2 * PAGE_BYTES), Runnable::run));
        SpillSpace first = store.newSpace(Long.MAX_VALUE);
        SpillSpace second = keep(store.newSpace(Long.MAX_VALUE));
        BlockFile large = fileOfNumbers(first, 0, 2 * PAGE_ROWS);

        assertFails(() -> append(large, 0, PAGE_ROWS), SPILL_LIMIT, "128 KiB", "engine's spillLimit");
        assertFails(() -> fileOfNumbers(second, 0, 1), SPILL_LIMIT);
        assertThat(realFiles()).hasSize(1);

        first.close();
        assertThat(read(fileOfNumbers(second, 0, 2 * PAGE_ROWS), 0)).isEqualTo(range(0, 2 * PAGE_ROWS));
    }

    @Test
    void aLargeFileIsFreedLaterUnlessItsRoomIsNeededOrTheEngineCloses() throws IOException {
        List<Runnable> neverRun = new ArrayList<>();
        SpillStore store = keep(new SpillStore(folder, OptionalLong.of(8 << 20), neverRun::add));
        PagedFile first = store.newFile(6 << 20);
        byte[] bytes = new byte[1];

        store.delete(first, 6 << 20);
        assertThat(neverRun).hasSize(1);
        assertThat(realFiles()).isEmpty();
        assertThat(store.usedBytes()).isZero();

        PagedFile second = store.newFile(6 << 20);
        assertFails(() -> first.write(0, bytes, 1), USE_AFTER_CLOSE);

        store.delete(second, 6 << 20);
        store.close();
        assertFails(() -> second.write(0, bytes, 1), USE_AFTER_CLOSE);
    }

    @Test
    void eitherLimitAtZeroTurnsSpillingOff() throws IOException {
        List<SpillSpace> spaces = List.of(
                newStore().newSpace(0),
                new SpillStore(folder, OptionalLong.of(0), Runnable::run).newSpace(Long.MAX_VALUE));

        for (SpillSpace space : spaces) {
            assertThat(space.isEnabled()).isFalse();
            assertFails(() -> fileOfNumbers(space, 0, 1), INVALID_STATE, "spilling is off");
        }
        assertThat(contents()).isEmpty();
    }

    @Test
    void threadsAppendToAndReadFromOneFileBesideTheirOwn() {
        SpillSpace space = newSpace();
        BlockFile shared = newFile(space, NUMBERS);
        Runnable work = () -> {
            for (int rows = 100; rows < 3000; rows += 100) {
                append(shared, rows, rows);
                try (BlockFile own = fileOfNumbers(space, -rows, rows)) {
                    List<Object> latest = read(shared, shared.blockCount() - 1);
                    assertThat(latest).isEqualTo(range(latest.size(), latest.size()));
                    assertThat(read(own, 0)).isEqualTo(range(-rows, rows));
                }
            }
        };

        CompletableFuture.allOf(IntStream.range(0, 4)
                        .mapToObj(thread -> CompletableFuture.runAsync(work, job -> new Thread(job).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();

        assertThat(shared.blockCount()).isEqualTo(4 * 29);
    }

    @Test
    void anInterruptedThreadSpillsLikeAnyOther() {
        Thread.currentThread().interrupt();
        try {
            assertThat(read(fileOfNumbers(newSpace(), 0, 10), 0)).isEqualTo(range(0, 10));
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void theSystemsWordsForAFullDiskGetTheirOwnCode() {
        for (String words : List.of("No space left on device", "There is not enough space on the disk")) {
            assertThat(DiskErrors.writing(folder, new IOException(words)).code())
                    .isEqualTo(DISK_FULL);
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void theDirectoryIsItsOwnersAlone() throws IOException {
        fileOfNumbers(newSpace(), 0, 1);

        assertThat(Files.getPosixFilePermissions(realFiles().get(0).getParent()))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aDirectoryThatTheSystemCleanedAwayIsMadeAgain() throws IOException {
        SpillStore store = newStore();
        BlockFile earlier = fileOfNumbers(keep(store.newSpace(Long.MAX_VALUE)), 0, 10);
        Path directory = realFiles().get(0).getParent();
        SpillDirectory.delete(directory);

        BlockFile later = fileOfNumbers(keep(store.newSpace(Long.MAX_VALUE)), 10, 10);

        assertThat(directory).doesNotExist();
        assertThat(read(earlier, 0)).isEqualTo(range(0, 10));
        assertThat(read(later, 0)).isEqualTo(range(10, 10));
    }
}

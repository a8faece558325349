package dev.sluice.formats.internal.storage;

import static dev.sluice.error.ErrorCode.FILE_NOT_FOUND;
import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.error.ErrorCode.REJECTED;
import static dev.sluice.error.ErrorCode.SOURCE_FAILED;
import static dev.sluice.formats.internal.storage.CodedErrors.assertFails;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.error.ErrorCode;
import dev.sluice.memory.MemoryCharge;
import dev.sluice.memory.MemoryPool;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadAheadTest {
    private static final int KB = 1 << 10;
    private static final int MB = 1 << 20;
    private static final byte[] BYTES = new byte[12 * MB];

    static {
        new Random(1).nextBytes(BYTES);
    }

    private final Engine engine = Engine.builder().memoryLimit(16 * MB).build();
    private final MemoryPool memory = engine.memory();
    private final SourceMemory sourceMemory = new SourceMemory(memory, new Recycler(0), Long.MAX_VALUE);
    private final MemoryStorage storage = new MemoryStorage();
    private final InputFile file = storage.put("data", BYTES);
    private final Queue<Runnable> jobs = new ArrayDeque<>();

    @TempDir
    Path folder;

    @AfterEach
    void nothingIsLeftCharged() {
        assertThat(memory.usedBytes()).isZero();
        engine.close();
    }

    @Test
    void anyNeedsGiveTheFilesBytesUnderAnyBudget() throws IOException {
        InputFile local = local(folder, BYTES);
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            List<List<Range>> streams = new ArrayList<>();
            for (int count = 1 + random.nextInt(5); count > 0; count--) {
                List<Range> ranges = new ArrayList<>();
                long offset = random.nextInt(MB);
                for (int left = random.nextInt(5); left > 0; left--) {
                    ranges.add(new Range(offset, random.nextInt(1 << random.nextInt(18))));
                    offset = ranges.get(ranges.size() - 1).end() + random.nextInt(1 << random.nextInt(16));
                }
                streams.add(ranges);
            }
            try (ReadAhead ahead = open(seed % 2 == 0 ? file : local, streams, 1L << random.nextInt(22))) {
                for (int i = 0; i < streams.size(); i++) {
                    for (Range range : streams.get(i)) {
                        for (long at = range.offset();
                                at < range.end();
                                at += random.nextInt(1 << random.nextInt(17))) {
                            expect(ahead.stream(i), at, (int)
                                    Math.min(range.end() - at, random.nextInt(1 << random.nextInt(17))));
                        }
                    }
                }
            }
            jobs.clear();
        }
    }

    @Test
    void nearRangesAreOneRequestAndFarOnesAreNot() {
        try (ReadAhead ahead =
                open(file, streams(new Range(200 * KB, KB), new Range(4 * MB, KB), new Range(0, 100 * KB)), MB)) {
            expect(ahead.stream(0), 200 * KB, KB);
            expect(ahead.stream(1), 4 * MB, KB);
            expect(ahead.stream(2), 0, 100 * KB);
        }
        assertThat(storage.requests)
                .extracting(MemoryStorage.Request::range)
                .containsExactly(new Range(0, 201 * KB), new Range(4 * MB, KB));
    }

    @Test
    void aLocalRowGroupIsOneJobAndAChunkIsNotCopied() throws IOException {
        try (ReadAhead ahead =
                open(local(folder, BYTES), streams(new Range(0, 5 * MB), new Range(9 * MB, MB)), 8 * MB)) {
            assertThat(jobs).hasSize(1);
            jobs.remove().run();
            long held = memory.usedBytes();

            assertThat(ahead.stream(0).await(0, 5 * MB)).isNull();
            assertThat(ahead.stream(1).await(9 * MB, MB)).isNull();
            assertThat(memory.usedBytes()).isEqualTo(held).isEqualTo(6 * MB);
            assertThat(jobs).isEmpty();
        }
    }

    @Test
    void aLongRangeIsReadOnceAndWithinTheBudget() {
        try (ReadAhead ahead = open(file, streams(new Range(0, 12 * MB)), MB)) {
            for (int at = 0; at < 12 * MB; at += 48 * KB) {
                expect(ahead.stream(0), at, 48 * KB);
            }
        }
        assertThat(memory.peakBytes()).isBetween((long) MB, MB + 96L * KB);
        assertThat(storage.requests.stream()
                        .mapToLong(request -> request.range().length())
                        .sum())
                .isEqualTo(12 * MB);
    }

    @Test
    void aThousandStreamsShareOneBudget() {
        Range[] ranges = IntStream.range(0, 1000)
                .mapToObj(i -> new Range(i * 12L * KB, 12 * KB))
                .toArray(Range[]::new);
        try (ReadAhead ahead = open(file, streams(ranges), 4 * MB)) {
            assertThat(storage.requests).hasSize(2);
            for (int at = 0; at < 12 * KB; at += KB) {
                for (int i = 0; i < ranges.length; i++) {
                    expect(ahead.stream(i), ranges[i].offset() + at, KB);
                }
            }
        }
        assertThat(memory.peakBytes()).isLessThanOrEqualTo(4 * MB);
    }

    @Test
    void withoutMemoryOnlyWhatIsNeededIsRead() {
        MemoryCharge others = memory.charge(16 * MB - 10 * KB);
        try (others;
                ReadAhead ahead = open(file, streams(new Range(0, MB)), 8 * MB)) {
            assertThat(storage.requests).isEmpty();
            expect(ahead.stream(0), 5, 8 * KB);
            assertFails(() -> ahead.stream(0).await(20 * KB, 20 * KB), MEMORY_LIMIT);
        }
    }

    @Test
    void bytesOutsideTheFileOrTheRangesAreMalformed() {
        assertFails(() -> open(file, streams(new Range(1, Long.MAX_VALUE)), MB), MALFORMED_FILE, "data");
        assertFails(() -> open(file, streams(new Range(-1, 2)), MB), MALFORMED_FILE, "data");
        for (Range need : List.of(
                new Range(0, 1),
                new Range(150, 51),
                new Range(150, MB - 100),
                new Range(2 * MB, 1),
                new Range(150, -1))) {
            try (ReadAhead ahead = open(file, List.of(List.of(new Range(100, 100), new Range(MB, 100))), MB)) {
                assertFails(() -> ahead.stream(0).await(need.offset(), (int) need.length()), MALFORMED_FILE, "data");
            }
        }
    }

    @Test
    void closingCancelsRequestsAndFreesTheirBuffersAtOnce() {
        storage.fallSilent();
        open(file, streams(new Range(0, MB), new Range(4 * MB, MB)), 8 * MB).close();

        assertThat(storage.requests)
                .hasSize(2)
                .allMatch(request -> request.answer().isCancelled());
    }

    @Test
    void anAnswerAfterACancelTouchesNothing() {
        CompletableFuture<ByteBuffer> stubborn = new CompletableFuture<>() {
            @Override
            public boolean cancel(boolean interrupt) {
                return false;
            }
        };
        byte[] target = new byte[2];
        new HostFile("late", 2, (name, offset, length) -> stubborn)
                .read(0, target, 0, 2, jobs::add)
                .cancel(true);
        stubborn.complete(ByteBuffer.wrap(new byte[] {1, 2}));

        assertThat(target).containsOnly(0);
    }

    @Test
    void aFailedRequestCancelsTheOthersOfItsRead() {
        storage.fallSilent();
        try (ReadAhead ahead = open(file, streams(new Range(0, KB), new Range(4 * MB, KB)), MB)) {
            storage.requests.remove().answer().completeExceptionally(new IOException("slow down"));

            assertThat(storage.requests.remove().answer()).isCancelled();
            assertFails(() -> ahead.stream(1).await(4 * MB, 1), SOURCE_FAILED, "data", "slow down");
        }
    }

    @Test
    void aReaderThatBreaksItsContractIsNamed() {
        Map<String, HostFile.Storage> readers = Map.of(
                "gave 9 bytes", (name, offset, length) -> completedFuture(ByteBuffer.allocate(9)),
                "gave 11 bytes", (name, offset, length) -> completedFuture(ByteBuffer.allocate(11)),
                "gave null", (name, offset, length) -> completedFuture(null),
                "returned null", (name, offset, length) -> null,
                "no route",
                        (name, offset, length) -> {
                            throw new IllegalStateException("no route");
                        });
        readers.forEach(
                (message, reader) -> assertReadFails(new HostFile("remote", 10, reader), SOURCE_FAILED, message));
    }

    @Test
    void aFileThatChangesIsNotRead() throws IOException {
        InputFile shrunk = local(folder, new byte[10]);
        Files.write(folder.resolve("data"), new byte[5]);
        assertReadFails(shrunk, SOURCE_FAILED, "changed while it was read");

        InputFile touched = local(folder, new byte[10]);
        Files.setLastModifiedTime(folder.resolve("data"), FileTime.fromMillis(0));
        assertReadFails(touched, SOURCE_FAILED, "changed while it was read");

        Files.delete(folder.resolve("data"));
        assertReadFails(touched, FILE_NOT_FOUND, "no file");
    }

    @Test
    void anInterruptFailsOneReadAndNoOther() throws IOException {
        InputFile local = local(folder, BYTES);
        Thread.currentThread().interrupt();
        CompletableFuture<?> interrupted = local.read(0, new byte[1], 0, 1, Runnable::run);
        Thread.interrupted();

        assertFails(() -> ReadErrors.await(interrupted, "data"), SOURCE_FAILED, "ClosedByInterrupt");
        assertThat(local.readAll(new Range(1, 2), Runnable::run).join()).containsExactly(BYTES[1], BYTES[2]);
    }

    @Test
    void anErrorFromTheHostCancelsTheRequestsBeforeIt() {
        CompletableFuture<ByteBuffer> first = new CompletableFuture<>();
        InputFile broken = new HostFile("data", 4 * MB, (name, offset, length) -> {
            if (offset > 0) {
                throw new NoClassDefFoundError("Client");
            }
            return first;
        });
        try (ReadAhead ahead = open(broken, streams(new Range(0, 10), new Range(2 * MB, 10)), MB)) {
            assertThat(first).isCancelled();
            assertFails(() -> ahead.stream(0).await(0, 1), SOURCE_FAILED, "data");
        }
    }

    @Test
    void anExecutorThatRefusesFailsTheRead() throws IOException {
        Executor full = job -> {
            throw new RejectedExecutionException();
        };
        try (ReadAhead ahead =
                ReadAhead.of(local(folder, new byte[10]), streams(new Range(0, 10)), sourceMemory, full, MB)) {
            assertFails(() -> ahead.stream(0).await(0, 1), REJECTED, "data");
        }
    }

    @Test
    void aBlockingStreamReadsAndSkipsInAZipFile() throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(folder.resolve("a.zip"), Map.of("create", true));
                InputStream in =
                        local(zip.getPath("/"), Arrays.copyOf(BYTES, MB)).openStream(new Range(7, 900 * KB))) {
            assertThat(in.read()).isEqualTo(BYTES[7] & 0xff);
            assertThat(in.skip(100 * KB)).isEqualTo(100 * KB);
            assertThat(in.readAllBytes()).isEqualTo(Arrays.copyOfRange(BYTES, 8 + 100 * KB, 7 + 900 * KB));
            assertThat(in.read()).isEqualTo(-1);
        }
    }

    private void assertReadFails(InputFile input, ErrorCode code, String message) {
        try (ReadAhead ahead = open(input, streams(new Range(0, 10)), MB)) {
            assertFails(() -> expect(ahead.stream(0), 0, 10), code, input.name(), message);
        }
    }

    private ReadAhead open(InputFile input, List<List<Range>> streams, long budget) {
        return ReadAhead.of(input, streams, sourceMemory, jobs::add, budget);
    }

    private void expect(RangeStream stream, long offset, int length) {
        while (stream.await(offset, length) != null) {
            jobs.remove().run();
        }
        ByteBuffer bytes = stream.bytes(offset, length);
        assertThat(bytes.mismatch(ByteBuffer.wrap(BYTES, (int) offset, length))).isEqualTo(-1);
        assertThat(bytes.position()).isZero();
    }

    private static List<List<Range>> streams(Range... ranges) {
        return Stream.of(ranges).map(List::of).toList();
    }

    private static InputFile local(Path parent, byte[] bytes) throws IOException {
        Path path = Files.write(parent.resolve("data"), bytes);
        return PathFile.of(path, Files.readAttributes(path, BasicFileAttributes.class));
    }
}

package dev.sluice.internal.spill;

import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.testing.PoolFixture;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Stores in a folder of the test's own, and blocks of numbers to put in them. */
abstract class SpillFixture extends PoolFixture {
    static final RowType NUMBERS = RowType.of("n", Type.BIGINT);

    /** How many numbers make a block that nearly fills a page. */
    static final int PAGE_ROWS = 8000;

    @TempDir
    Path folder;

    SpillStore newStore() {
        return keep(new SpillStore(folder, OptionalLong.empty(), Runnable::run));
    }

    SpillSpace newSpace() {
        return keep(newStore().newSpace(Long.MAX_VALUE));
    }

    BlockFile newFile(SpillSpace space, RowType type) {
        return space.newFile(type, pool, bytes -> {});
    }

    BlockFile fileOfNumbers(SpillSpace space, long from, int count) {
        BlockFile file = newFile(space, NUMBERS);
        append(file, from, count);
        return file;
    }

    void append(BlockFile file, long from, int count) {
        long[] values = LongStream.range(from, from + count).toArray();
        try (Block block =
                Block.make(NUMBERS, count, column -> FixedVector.ofLongs(pool, Type.BIGINT, values, null, count))) {
            file.append(block, pool);
        }
    }

    List<Object> read(BlockFile file, int index) {
        try (Block block = file.read(index, pool)) {
            return values(block.column(0));
        }
    }

    static List<Long> range(long from, int count) {
        return LongStream.range(from, from + count).boxed().toList();
    }

    /** Everything under the folder. */
    List<Path> contents() throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.skip(1).sorted().toList();
        }
    }

    List<Path> realFiles() throws IOException {
        return contents().stream()
                .filter(path -> path.toString().endsWith(".spill"))
                .toList();
    }
}

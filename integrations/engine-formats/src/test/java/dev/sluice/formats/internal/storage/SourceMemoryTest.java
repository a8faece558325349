package dev.sluice.formats.internal.storage;

import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.formats.internal.storage.CodedErrors.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SourceMemoryTest {
    private static final int LIMIT = 32 << 20;

    private final Engine engine = Engine.builder().memoryLimit(LIMIT).build();
    private final Recycler recycler = new Recycler(LIMIT);
    private final SourceMemory memory = new SourceMemory(engine.memory(), recycler, 1000);

    @AfterEach
    void nothingIsLeftCharged() {
        recycler.close();
        assertThat(engine.memory().usedBytes()).isZero();
        engine.close();
    }

    @Test
    void aBufferIsChargedAtItsCapacity() {
        for (int length : new int[] {0, 1, 16 << 10, 100_001, (16 << 20) + 1}) {
            long before = engine.memory().usedBytes();
            try (HeapBuffer buffer = memory.take(length)) {
                assertThat(buffer.array().length).isBetween(length, length + length / 4);
                assertThat(engine.memory().usedBytes() - before).isEqualTo(buffer.array().length);
            }
        }
        assertFails(() -> memory.take(LIMIT + 1), MEMORY_LIMIT);
    }

    @Test
    void anArrayIsRecycledOnceAndOnlyWithinItsScan() {
        HeapBuffer first = memory.take(100_000);
        first.close();
        first.close();

        try (HeapBuffer foreign = new SourceMemory(engine.memory(), new Recycler(0), 0).take(100_000);
                HeapBuffer second = memory.take(100_100);
                HeapBuffer third = memory.take(100_100)) {
            assertThat(second.array())
                    .isSameAs(first.array())
                    .isNotSameAs(third.array())
                    .isNotSameAs(foreign.array());
        }
    }

    @Test
    void idleArraysAreFewAndChargedUntilTheScanEnds() {
        HeapBuffer late = memory.take(64 << 10);
        List<HeapBuffer> buffers =
                Stream.generate(() -> memory.take(256 << 10)).limit(20).toList();
        buffers.forEach(HeapBuffer::close);
        assertThat(engine.memory().usedBytes()).isEqualTo(LIMIT / 32 + (64 << 10));

        recycler.close();
        late.close();
        assertThat(engine.memory().usedBytes()).isZero();
    }

    @Test
    void growthPastTheAllowanceIsRefusedOnce() {
        assertThat(memory.mayGrow(600)).isTrue();
        assertThat(memory.mayGrow(600)).isFalse();
        assertThat(memory.neededBytes()).isEqualTo(600);
        assertThat(memory.mayGrow(600)).isTrue();
        assertThat(memory.neededBytes()).isZero();
    }
}

package dev.sluice.formats.internal.storage;

import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.formats.internal.storage.CodedErrors.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HeapBufferTest {
    private final Engine engine = Engine.builder().memoryLimit(32 << 20).build();

    @AfterEach
    void closeEngine() {
        engine.close();
    }

    @Test
    void aBufferIsChargedUntilItIsClosed() {
        for (int length : new int[] {0, 1, 16 << 10, 100_001, (16 << 20) + 1}) {
            try (HeapBuffer buffer = HeapBuffer.take(engine.memory(), length)) {
                assertThat(buffer.array().length).isBetween(length, length + length / 4);
                assertThat(engine.memory().usedBytes()).isEqualTo(buffer.array().length);
            }
            assertThat(engine.memory().usedBytes()).isZero();
        }
        assertFails(() -> HeapBuffer.take(engine.memory(), 33 << 20), MEMORY_LIMIT);
    }

    @Test
    void anArrayIsRecycledOnceHoweverOftenItIsClosed() {
        HeapBuffer first = HeapBuffer.take(engine.memory(), 100_000);
        first.close();
        first.close();

        try (HeapBuffer second = HeapBuffer.take(engine.memory(), 100_100);
                HeapBuffer third = HeapBuffer.take(engine.memory(), 100_100)) {
            assertThat(second.array()).isSameAs(first.array()).isNotSameAs(third.array());
        }
    }
}

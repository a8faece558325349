package dev.sluice.testing;

import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;

/** A pool and an Arrow allocator, both of which must be empty when a test ends. */
public abstract class PoolFixture {
    protected final Pool pool = Pool.standalone("test");
    protected final BufferAllocator allocator = new RootAllocator();
    private final Deque<AutoCloseable> kept = new ArrayDeque<>();

    /** Closes the resource when the test ends. */
    protected final <T extends AutoCloseable> T keep(T resource) {
        kept.push(resource);
        return resource;
    }

    @AfterEach
    final void nothingIsLeaked() throws Exception {
        while (!kept.isEmpty()) {
            kept.pop().close();
        }
        assertThat(pool.usedBytes()).isZero();
        allocator.close();
    }

    protected static void assertFails(ThrowingCallable call, ErrorCode code, String... messageParts) {
        assertThatThrownBy(call).isInstanceOfSatisfying(SluiceException.class, error -> {
            assertThat(error.code()).as(error.getMessage()).isEqualTo(code);
            Stream.of(messageParts).forEach(part -> assertThat(error).hasMessageContaining(part));
        });
    }

    /** Fails the first allocation of the work, then the second, and so on, until it succeeds; none may leak. */
    protected static void failEachAllocation(Function<Pool, AutoCloseable> work) throws Exception {
        for (int allowed = 0; ; allowed++) {
            try (Pool failing = Pool.standalone("failing")) {
                AtomicInteger left = new AtomicInteger(allowed);
                failing.beforeEachAllocation(() -> {
                    if (left.getAndDecrement() == 0) {
                        throw new SluiceException(MEMORY_LIMIT, "injected");
                    }
                });
                try {
                    work.apply(failing).close();
                    assertThat(allowed).as("allocations").isPositive();
                    return;
                } catch (SluiceException e) {
                    assertThat(e).hasMessageContaining("injected");
                } finally {
                    assertThat(failing.usedBytes())
                            .as("after %d allocations", allowed)
                            .isZero();
                }
            }
        }
    }

    protected static List<Object> values(Vector vector) {
        return IntStream.range(0, vector.size())
                .mapToObj(row -> comparable(JavaValues.get(vector, row)))
                .toList();
    }

    /** Arrays do not compare by content; buffers do. */
    protected static Object comparable(Object value) {
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }
}

package dev.sluice.internal.memory;

import static dev.sluice.error.ErrorCode.INTERNAL_ERROR;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.error.SluiceException;
import dev.sluice.testing.PoolFixture;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PoolTest extends PoolFixture {
    private final Pool query = keep(pool.child("query", 1024));

    @Test
    void aBufferIsChargedUpTheTreeUntilItsLastReferenceGoes() {
        Buffer buffer = query.child("operator").allocate(100).retain();
        buffer.close();
        assertThat(pool.usedBytes())
                .isEqualTo(query.usedBytes())
                .isEqualTo(buffer.capacity())
                .isEqualTo(128);

        buffer.close();
        assertThat(query.usedBytes()).isZero();
        assertThat(query.peakBytes()).isEqualTo(128);
        assertFails(buffer::retain, INTERNAL_ERROR);
    }

    @Test
    void aPartKeepsItsWholeBufferCharged() {
        Buffer whole = query.allocate(128);
        Buffer part = whole.part(64, 8);
        whole.close();
        assertThat(part.address()).isEqualTo(whole.address() + 64);
        assertThat(query.usedBytes()).isEqualTo(128);

        part.close();
        assertThat(query.usedBytes()).isZero();
    }

    @Test
    void whateverAHostsAllocatorThrowsChargesNobody() {
        AllocationListener refusing = new AllocationListener() {
            @Override
            public void onPreAllocation(long size) {
                throw new IllegalStateException("over the host's quota");
            }
        };
        try (BufferAllocator host = new RootAllocator(refusing, Long.MAX_VALUE);
                Pool hosted = Pool.root("hosted", 1024, host)) {
            assertFails(() -> hosted.allocate(64), MEMORY_LIMIT, "over the host's quota");
            assertThat(hosted.usedBytes()).isZero();
        }
    }

    @Test
    void aRefusalNamesTheHoldersAndChargesNobody() {
        keep(query.child("hoarder").allocate(1024));
        Pool asker = query.child("asker");

        assertFails(() -> asker.allocate(1), MEMORY_LIMIT, "asker needs 64 B", "hoarder: 1 KiB");
        assertThat(asker.usedBytes()).isZero();
        assertThat(pool.peakBytes()).isEqualTo(1024);
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, Long.MAX_VALUE})
    void anImpossibleSizeIsRefused(long bytes) {
        assertThatThrownBy(() -> query.allocate(bytes)).isInstanceOf(SluiceException.class);
    }

    @Test
    void aReservationIsHeldForItsOwner() {
        Pool owner = query.child("owner");
        owner.reserve(1024);
        assertFails(() -> query.child("other").allocate(1), MEMORY_LIMIT);

        keep(owner.allocate(256));
        assertThat(owner.reservedBytes()).isEqualTo(768);
        owner.releaseReservation();
        assertThat(query.usedBytes()).isEqualTo(256);
    }

    @Test
    void keptPagesAreReusedAndGivenUpUnderPressure() {
        Pool operator = query.operatorChild("operator");
        Buffer first = operator.allocate(1024);
        first.close();
        try (Buffer second = operator.allocate(1024)) {
            assertThat(second.address()).isEqualTo(first.address());
        }
        assertThat(operator.usedBytes()).isEqualTo(1024);

        keep(query.child("other").allocate(512));
        assertThat(operator.usedBytes()).isZero();
    }

    @Test
    void buffersOutliveTheirPoolAndLateOnesGoToAnAncestor() {
        Buffer early = keep(query.allocateZeroed(64));
        query.close();
        keep(query.allocate(128));

        assertThat(Memory.getLong(early.address())).isZero();
        assertThat(query.usedBytes()).isEqualTo(64);
        assertThat(pool.usedBytes()).isEqualTo(192);
        pool.close();
        assertFails(() -> query.allocate(1), USE_AFTER_CLOSE);
    }

    @Test
    void aHostsLimitHoldsAndItsPagesReturnAtClose() {
        BufferAllocator host = keep(allocator.newChildAllocator("host", 0, 4096));
        try (Pool engine = Pool.root("engine", 1 << 20, host)) {
            engine.allocate(512).close();
            engine.allocate(4096).close();
            assertFails(() -> engine.allocate(8192), MEMORY_LIMIT, "refused");
            engine.allocate(512).close();
            assertThat(engine.usedBytes()).isZero();
        }
        assertThat(host.getAllocatedMemory()).isZero();
    }

    @Test
    void theLimitHoldsAmongThreads() {
        IntStream.range(0, 2000).parallel().forEach(round -> {
            try (Pool operator = query.operatorChild("operator")) {
                operator.allocate(640).close();
            } catch (SluiceException e) {
                assertThat(e.code()).isEqualTo(MEMORY_LIMIT);
            }
        });
        assertThat(query.peakBytes()).isEqualTo(640);
        assertThat(query.children()).isEmpty();
    }

    @Test
    void aChargeThatAnAncestorRefusesDoesNotRaiseAPeakPastTheLimit() {
        Pool task = query.child("task");
        CompletableFuture<Void> refusals = CompletableFuture.runAsync(
                () -> IntStream.range(0, 5_000_000).forEach(round -> task.tryReserve(4096, Headroom.NONE)));
        do {
            task.charge(64).close();
        } while (!refusals.isDone());
        refusals.join();

        assertThat(task.peakBytes()).isEqualTo(64);
    }

    @Test
    void testsCatchAReadOutsideALiveBuffer() {
        Buffer buffer = query.allocate(64);
        assertThatThrownBy(() -> Memory.getLong(buffer.address() + 57)).isInstanceOf(AssertionError.class);
        buffer.close();
        assertThatThrownBy(() -> Memory.getByte(buffer.address())).isInstanceOf(AssertionError.class);
    }
}

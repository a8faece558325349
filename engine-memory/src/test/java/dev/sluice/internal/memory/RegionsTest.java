package dev.sluice.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RegionsTest {
    private static final long MIB = 1 << 20;

    private final BufferAllocator system = Pool.exactAllocator();
    private final Queue<Runnable> jobs = new ArrayDeque<>();
    private final Regions regions = new Regions(system, 100 * MIB, jobs::add);

    @AfterEach
    void closingFreesEveryRegion() {
        regions.close();
        jobs.forEach(Runnable::run);
        assertThat(system.getAllocatedMemory()).isZero();
    }

    @Test
    void smallPagesThatAreFreedInAnyOrderMakeRoomForALargeOne() {
        List<Page> small = Stream.generate(() -> regions.take(MIB)).limit(40).toList();
        for (int i = 0; i < 40; i++) {
            small.get(i * 7 % 40).close();
        }

        try (Page large = regions.take(40 * MIB)) {
            assertThat(large.address).isEqualTo(small.get(0).address);
            assertThat(heldMebibytes()).isEqualTo(40);
        }
    }

    @Test
    void pagesOfRandomSizesAreAlignedNeverOverlapAndLeaveFewGaps() {
        Random random = new Random(1);
        List<Page> live = new ArrayList<>();
        long liveBytes = 0;
        for (int step = 0; step < 50_000; step++) {
            Page page = regions.take(regions.pageSize(random.nextInt(1 << random.nextInt(22))));
            live.add(page);
            for (liveBytes += page.size; liveBytes > 75 * MIB; ) {
                try (Page freed = live.remove(random.nextInt(live.size()))) {
                    liveBytes -= freed.size;
                }
            }
        }

        live.sort(Comparator.comparingLong(page -> page.address));
        for (int i = 1; i < live.size(); i++) {
            assertThat(live.get(i).address % 64).isZero();
            assertThat(live.get(i).address).isGreaterThanOrEqualTo(live.get(i - 1).address + live.get(i - 1).size);
        }
        assertThat(system.getPeakMemoryAllocation() / MIB).isLessThanOrEqualTo(120);
        live.forEach(Page::close);
    }

    @Test
    void memoryThatHasBeenUsedGoesBeforeMemoryThatHasNot() {
        Page first = regions.take(40 * MIB);
        Page second = regions.take(MIB);
        first.close();

        try (second;
                Page third = regions.take(MIB)) {
            assertThat(third.address).isEqualTo(first.address);
        }
    }

    @Test
    void emptyRegionsPastTheLimitAreFreedOffTheCallersThread() {
        Stream.generate(() -> regions.take(40 * MIB)).limit(3).toList().forEach(Page::close);
        assertThat(heldMebibytes()).isEqualTo(120);

        jobs.remove().run();

        assertThat(heldMebibytes()).isEqualTo(80);
    }

    @Test
    void emptyRegionsGiveWayToAPageThatNoneOfThemHolds() {
        Stream.generate(() -> regions.take(40 * MIB)).limit(2).toList().forEach(Page::close);

        regions.take(64 * MIB).close();

        assertThat(system.getPeakMemoryAllocation() / MIB).isEqualTo(80);
    }

    @Test
    void aPageThatOutlivesItsEngineFreesItsRegion() {
        Regions ended = new Regions(system, 100 * MIB, job -> {
            throw new RejectedExecutionException();
        });
        Page page = ended.take(64);
        ended.close();
        assertThat(heldMebibytes()).isEqualTo(40);

        page.close();

        assertThat(heldMebibytes()).isZero();
    }

    private long heldMebibytes() {
        return system.getAllocatedMemory() / MIB;
    }
}

package dev.sluice.internal.scheduler;

import static dev.sluice.internal.scheduler.Job.SLICE_NANOS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sluice.internal.scheduler.Shares.Share;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Threads and time are simulated: each job says how long its slices take. */
class SharesTest {
    private final Shares shares = new Shares();
    private final Queue<Turn> running = new ArrayDeque<>();
    private int threads = 1;

    private record Turn(Share share, Work work) {}

    /** Counts the time of any number of jobs. */
    private static final class Meter {
        double nanos;
    }

    private static final class Work implements Job {
        final Meter meter;
        final long sliceNanos;
        long slicesLeft = Long.MAX_VALUE;
        long taskNanos;
        Runnable atEnd = () -> {};

        Work(Meter meter, long sliceNanos) {
            this.meter = meter;
            this.sliceNanos = sliceNanos;
        }

        @Override
        public boolean runSlice() {
            meter.nanos += (double) sliceNanos;
            taskNanos += sliceNanos;
            return --slicesLeft > 0;
        }

        @Override
        public long taskNanos() {
            return taskNanos;
        }

        @Override
        public void reject(Throwable cause) {}
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 1", "3, 1, 1", "1, 3, 1", "1, 1, 4", "3, 1, 4", "100, 1000, 4"})
    void timeFollowsWeightHoweverManyJobsAreQueued(int fewWeight, int manyWeight, int threadCount) {
        threads = threadCount;
        Meter few = endless(shares.create(fewWeight), threadCount, SLICE_NANOS);
        Meter many = endless(shares.create(manyWeight), 200, SLICE_NANOS);

        run(10_000);

        assertThat(few.nanos / many.nanos).isCloseTo((double) fewWeight / manyWeight, withinPercentage(2));
    }

    @Test
    void itIsTimeThatIsSharedAndNotTurns() {
        Meter brief = endless(shares.create(1), 1, SLICE_NANOS / 20);
        Meter full = endless(shares.create(1), 1, SLICE_NANOS);

        run(10_000);

        assertThat(brief.nanos).isCloseTo(full.nanos, withinPercentage(1));
    }

    @Test
    void aShareWithOneJobKeepsOneThreadAndTheRestGoToOthers() {
        threads = 4;
        Meter single = endless(shares.create(9), 1, SLICE_NANOS);
        Meter many = endless(shares.create(1), 50, SLICE_NANOS);

        run(4000);

        assertThat(many.nanos / single.nanos).isCloseTo(3, withinPercentage(2));
    }

    @Test
    void neitherANewShareNorOneThatWasIdleHasBankedCredit() {
        Share idle = shares.create(1);
        idle.add(query(new Meter(), 1, SLICE_NANOS));
        endless(shares.create(1), 1, SLICE_NANOS);
        run(1000);

        Meter returned = endless(idle, 1, SLICE_NANOS);
        Meter fresh = endless(shares.create(1), 1, SLICE_NANOS);
        run(30);

        assertThat(returned.nanos / SLICE_NANOS).isBetween(9.0, 12.0);
        assertThat(fresh.nanos / SLICE_NANOS).isBetween(9.0, 12.0);
    }

    @ParameterizedTest
    @CsvSource({
        "1, 9, 1, 1000, 1",
        "1, 9, 1, 1000, 2",
        "1, 9, 5, 1000, 2",
        "1, 1, 1, 100, 1",
        "1, 3, 1, 300, 1",
        "3, 1, 1, 1000, 1",
        "3, 1, 7, 1000, 1"
    })
    void aShareThatIsMadeAgainForEachQueryGetsWhatALastingOneWould(
            int weight, int otherWeight, int slicesPerQuery, int sliceMicros, int threadCount) {
        threads = threadCount;
        Meter other = endless(shares.create(otherWeight), 8, SLICE_NANOS);
        Meter remade = new Meter();
        backToBack(remade, weight, slicesPerQuery, sliceMicros * 1000L);

        run(10_000);

        assertThat(remade.nanos / other.nanos).isCloseTo((double) weight / otherWeight, withinPercentage(10));
    }

    @Test
    void aSliceThatHungBarsItsShareOnlyBriefly() {
        Share hung = shares.create(1);
        endless(shares.create(1), 1, SLICE_NANOS);
        hung.add(query(new Meter(), 1, 60_000 * SLICE_NANOS));
        run(2);

        Meter afterwards = endless(hung, 1, SLICE_NANOS);
        run(100);

        assertThat(afterwards.nanos / SLICE_NANOS).isBetween(20.0, 30.0);
    }

    @Test
    void withinAShareAShortTaskGoesFirst() {
        Share share = shares.create(1);
        Meter old = endless(share, 1, SLICE_NANOS);
        endless(shares.create(1), 1, SLICE_NANOS);
        run(1000);
        double before = old.nanos;

        Meter young = endless(share, 1, SLICE_NANOS);
        run(8);

        assertThat(young.nanos / SLICE_NANOS).isEqualTo(4);
        assertThat(old.nanos).isEqualTo(before);
    }

    @Test
    void anIdleShareCanBeCollectedWhileOthersRun() {
        endless(shares.create(1), 1, SLICE_NANOS);
        WeakReference<Share> idle = shareWithOneQuery();

        run(10);
        System.gc();

        assertThat(idle.get()).isNull();
        assertThat(shares.isEmpty()).isFalse();
    }

    @Test
    void noJobIsStrandedWhileSharesComeAndGoOnRealThreads() throws InterruptedException {
        ForkJoinPool pool = new ForkJoinPool(3);
        try {
            PoolScheduler scheduler = new PoolScheduler(pool);
            CountDownLatch chains = new CountDownLatch(4);
            Scheduler[] ring = {scheduler, scheduler.share(1), scheduler.share(5)};
            IntStream.range(0, 4).forEach(chain -> relay(ring, 20_000 + chain, chains));

            assertThat(chains.await(1, TimeUnit.MINUTES)).isTrue();
        } finally {
            pool.shutdownNow();
        }
    }

    private static void relay(Scheduler[] ring, int hops, CountDownLatch done) {
        Runnable next = hops == 0 ? done::countDown : () -> relay(ring, hops - 1, done);
        Errand.onEither(ring[hops % ring.length], neverRun -> {}).execute(next);
    }

    private WeakReference<Share> shareWithOneQuery() {
        Share share = shares.create(1);
        share.add(query(new Meter(), 2, SLICE_NANOS));
        return new WeakReference<>(share);
    }

    private void backToBack(Meter meter, int weight, int slices, long sliceNanos) {
        Work query = query(meter, slices, sliceNanos);
        query.atEnd = () -> backToBack(meter, weight, slices, sliceNanos);
        shares.create(weight).add(query);
    }

    private static Work query(Meter meter, int slices, long sliceNanos) {
        Work work = new Work(meter, sliceNanos);
        work.slicesLeft = slices;
        return work;
    }

    private static Meter endless(Share share, int jobs, long sliceNanos) {
        Meter meter = new Meter();
        for (int i = 0; i < jobs; i++) {
            share.add(new Work(meter, sliceNanos));
        }
        return meter;
    }

    /** Slices end in the order in which they began. */
    private void run(int slices) {
        for (int i = 0; i < slices; i++) {
            while (running.size() < threads && !shares.isEmpty()) {
                Share share = shares.next();
                running.add(new Turn(share, (Work) share.poll()));
            }
            Turn turn = running.remove();
            boolean readyAgain = turn.work().runSlice();
            turn.share().ran(turn.work(), turn.work().sliceNanos, readyAgain);
            if (!readyAgain) {
                turn.work().atEnd.run();
            }
        }
    }
}

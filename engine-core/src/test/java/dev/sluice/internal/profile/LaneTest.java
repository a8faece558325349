package dev.sluice.internal.profile;

import static dev.sluice.task.DriverState.CREATED;
import static dev.sluice.task.DriverState.ENQUEUED;
import static dev.sluice.task.DriverState.ON_THREAD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.task.DriverState;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LaneTest {
    /** A column is a millisecond. */
    private static final Duration EXTENT = Duration.ofMillis(Lane.COLUMNS);

    @Test
    void aLongSpanIsOneRectangleAtItsTime() throws Exception {
        Lane lane = new Lane(1, EXTENT);
        add(lane, CREATED, 0, 100_000);
        add(lane, ENQUEUED, 100_000, 50_000);
        add(lane, ON_THREAD, 150_000, 999_000);

        assertThat(drawn(lane).texts("//@d")).containsExactly("M150 0H500V10H150z", "M100 0H150V10H100z");
    }

    @Test
    void spansTooShortToSeeAreStackedByTheirShares() throws Exception {
        Lane lane = new Lane(1, EXTENT);
        for (int start = 0; start < 500_000; start += 100) {
            add(lane, ON_THREAD, start, 30);
            add(lane, ENQUEUED, start + 30, 70);
        }

        Page page = drawn(lane);

        assertThat(page.texts("//@d")).containsExactly("M0 7H500V10H0z", "M0 0H500V7H0z");
        assertThat(page.texts("//title"))
                .containsExactly("lane, running, 150 ms in all", "lane, queued, 350 ms in all");
    }

    @Test
    void driversThatShareALaneEachFillTheirPartOfIt() throws Exception {
        Lane lane = new Lane(2, EXTENT);
        add(lane, ON_THREAD, 0, 500_000);
        add(lane, ON_THREAD, 0, 200_000);

        assertThat(drawn(lane).texts("//@d")).containsExactly("M0 0H200V10H0zM200 5H500V10H200z");
    }

    private static void add(Lane lane, DriverState state, long startMicros, long lengthMicros) {
        lane.add(
                new Activity(state, Optional.empty()),
                Duration.ofNanos(1000 * startMicros),
                Duration.ofNanos(1000 * lengthMicros));
    }

    private static Page drawn(Lane lane) throws Exception {
        Markup page = new Markup().open("svg");
        lane.write(page, "lane", 0);
        return Page.parse(page.close().toString());
    }
}

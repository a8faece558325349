package dev.sluice.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.driver.Timeline.Activity;
import dev.sluice.internal.driver.Timeline.Span;
import dev.sluice.operator.BlockingReason;
import dev.sluice.task.DriverState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private static final Activity RUNNING = new Activity(DriverState.ON_THREAD, null);
    private static final Activity QUEUED = new Activity(DriverState.ENQUEUED, null);

    private final Timeline timeline = new Timeline();

    @Test
    void aFullTimelineKeepsItsExtentAndEveryTotal() {
        List<Activity> activities = new ArrayList<>();
        for (DriverState state : DriverState.values()) {
            activities.add(new Activity(state, null));
        }
        for (BlockingReason reason : BlockingReason.values()) {
            activities.add(new Activity(DriverState.BLOCKED, reason));
        }
        Random random = new Random(1);
        Map<Activity, Long> expected = new HashMap<>();
        // The clock wraps on the way, as System.nanoTime may.
        long origin = Long.MAX_VALUE - 1_000_000;
        long now = origin;
        for (int i = 0; i < 100_000; i++) {
            Activity activity = activities.get(random.nextInt(activities.size()));
            long length = 1L + random.nextInt(i % 1000 == 0 ? 100_000 : 100);
            timeline.add(new Span(activity, now, now + length));
            expected.merge(activity, length, Long::sum);
            now += length;
        }

        assertThat(timeline.spans()).hasSizeBetween(100, Timeline.MAX_SPANS);
        Map<Activity, Long> totals = new HashMap<>();
        long end = origin;
        for (Span span : timeline.spans()) {
            assertThat(span.start()).isEqualTo(end);
            totals.merge(span.activity(), span.end() - span.start(), Long::sum);
            end = span.end();
        }
        assertThat(end).isEqualTo(now);
        assertThat(totals).isEqualTo(expected);
    }

    @Test
    void aLongWaitStaysWhereItWas() {
        Span wait = new Span(new Activity(DriverState.BLOCKED, BlockingReason.SOURCE), 10_001, 30_000);
        for (long now = 0; now < 50_000; now++) {
            timeline.add(new Span(now % 2 == 0 ? RUNNING : QUEUED, now, now + 1));
            if (now + 1 == wait.start()) {
                timeline.add(wait);
                now = wait.end() - 1;
            }
        }

        assertThat(timeline.spans()).contains(wait);
    }

    @Test
    void whatOverlapsIsLeftOut() {
        timeline.add(new Span(RUNNING, 0, 10));
        timeline.add(new Span(QUEUED, 2, 8));
        timeline.add(new Span(QUEUED, 8, 12));

        assertThat(timeline.spans()).containsExactly(new Span(RUNNING, 0, 10), new Span(QUEUED, 10, 12));
    }
}

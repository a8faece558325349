package dev.sluice.internal.driver;

import dev.sluice.operator.BlockingReason;
import dev.sluice.task.DriverState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one driver did when, as spans in order that never overlap. Guarded by the task lock.
 *
 * <p>A full timeline gives up detail and not time: it is cut into windows, and each window keeps one span for each
 * activity. So it covers the driver's whole life, and the total of each activity stays exact.
 */
public final class Timeline {
    static final int MAX_SPANS = 2048;

    /** Few enough that a timeline has room again even if every window has every activity. */
    private static final int MAX_WINDOWS = 128;

    private List<Span> spans = new ArrayList<>();

    /** A state, with its reason if it is {@code BLOCKED}. */
    public record Activity(DriverState state, @Nullable BlockingReason reason) {}

    /** Its ends are readings of {@link System#nanoTime}. */
    public record Span(Activity activity, long start, long end) {}

    List<Span> spans() {
        return spans;
    }

    /** Leaves out whatever part is not after the last span, as when two groups' drivers ran at once. */
    void add(Span span) {
        Span last = spans.isEmpty() ? null : spans.get(spans.size() - 1);
        long start = last != null && last.end - span.start > 0 ? last.end : span.start;
        if (span.end - start <= 0) {
            return;
        }
        if (last != null && last.end == start && last.activity.equals(span.activity)) {
            spans.set(spans.size() - 1, new Span(span.activity, last.start, span.end));
        } else {
            spans.add(start == span.start ? span : new Span(span.activity, start, span.end));
        }
        if (spans.size() > MAX_SPANS) {
            coarsen();
        }
    }

    /** Widths are powers of two, so that a later window is made of whole earlier ones and no span drifts. */
    private void coarsen() {
        List<Span> fine = spans;
        spans = new ArrayList<>();
        long origin = fine.get(0).start;
        long width = 2 * Long.highestOneBit((fine.get(fine.size() - 1).end - origin) / MAX_WINDOWS);
        int from = 0;
        for (int to = 1; to <= fine.size(); to++) {
            if (to == fine.size() || (fine.get(to).start - origin) / width != (fine.get(from).start - origin) / width) {
                addSummary(fine.subList(from, to));
                from = to;
            }
        }
    }

    /** The last span may reach far past the window, so its activity stays last. */
    private void addSummary(List<Span> window) {
        Map<Activity, Long> totals = new LinkedHashMap<>(16, 0.75f, true);
        window.forEach(span -> totals.merge(span.activity, span.end - span.start, Long::sum));
        long start = window.get(0).start;
        for (Map.Entry<Activity, Long> total : totals.entrySet()) {
            add(new Span(total.getKey(), start, start + total.getValue()));
            start += total.getValue();
        }
    }
}

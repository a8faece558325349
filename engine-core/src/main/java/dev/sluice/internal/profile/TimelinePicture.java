package dev.sluice.internal.profile;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.sluice.task.DriverStats;
import dev.sluice.task.TaskStats;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Draws what each driver did when, pipeline by pipeline, with a legend and an axis. */
final class TimelinePicture {
    private static final int MAX_PIPELINES = 64;
    private static final int MAX_LANES = 256;
    private static final int MAX_TICKS = 6;
    private static final int LANE_PITCH = Lane.HEIGHT + 2;

    private final Markup page;
    private final List<DriverStats> drivers;
    private final boolean isTraced;
    private final Duration extent;

    TimelinePicture(Markup page, TaskStats task) {
        this.page = page;
        this.drivers = task.drivers();
        this.isTraced = drivers.stream().anyMatch(driver -> !driver.timeline().isEmpty());
        // Drivers of groups that ran side by side are summed, so their totals can pass the wall time.
        long longestTotal = isTraced
                ? 0
                : drivers.stream().mapToLong(TimelinePicture::totalNanos).reduce(0, Math::max);
        this.extent = Duration.ofNanos(Math.max(1, Math.max(task.wallTime().toNanos(), longestTotal)));
    }

    void write() {
        List<List<DriverStats>> pipelines = List.copyOf(drivers.stream()
                .collect(groupingBy(TimelinePicture::pipelineOf, LinkedHashMap::new, toList()))
                .values());
        List<List<DriverStats>> shown = busiest(pipelines);
        int driversPerLane = driversPerLane(shown);

        page.open("section", "id", "timeline").element("h2", "Drivers");
        if (!isTraced) {
            note(
                    "The task was not traced, so each bar shows totals, not their order. TaskOptions.Builder.trace(true) records that.");
        }
        if (shown.size() < pipelines.size()) {
            note("The " + shown.size() + " of " + Words.count(pipelines.size(), "pipeline") + " that ran longest.");
        }
        if (driversPerLane > 1) {
            note("Up to " + driversPerLane + " drivers share a lane.");
        }
        writeLegend();
        writeAxis();
        shown.forEach(pipeline -> writePipeline(pipeline, driversPerLane));
        writeAxis();
        page.close();
    }

    private void note(String text) {
        page.element("p", text, "class", "note");
    }

    private void writeLegend() {
        page.open("ul", "class", "legend");
        for (Activity activity : Activity.ALL) {
            Duration time = activity.timeOf(drivers);
            if (!time.isZero()) {
                page.open("li", "class", activity.styleClass())
                        .text(activity.words())
                        .element("small", Words.time(time))
                        .close();
            }
        }
        page.close();
    }

    private void writeAxis() {
        page.open("svg", "class", "axis");
        ticks().forEach(nanos ->
                page.element("text", Words.time(Duration.ofNanos(nanos)), "x", position(nanos), "y", 12));
        page.close();
    }

    private void writePipeline(List<DriverStats> pipeline, int driversPerLane) {
        page.open("div", "class", "pipeline")
                .element("span", pipelineOf(pipeline.get(0)))
                .element(
                        "small",
                        Words.count(pipeline.size(), "driver") + " ran "
                                + Words.time(Activity.RUNNING.timeOf(pipeline)))
                .close();
        int lanes = lanes(pipeline, driversPerLane);
        int height = lanes * LANE_PITCH;
        page.open(
                "svg",
                "class",
                "lanes",
                "viewBox",
                "0 0 " + Lane.COLUMNS + " " + height,
                "preserveAspectRatio",
                "none",
                "height",
                lanes > 8 ? height / 2 : height);
        ticks().forEach(nanos -> page.empty("line", "x1", position(nanos), "x2", position(nanos), "y2", height));
        for (int index = 0; index < lanes; index++) {
            int first = index * driversPerLane;
            int last = Math.min(first + driversPerLane, pipeline.size()) - 1;
            Lane lane = new Lane(last + 1 - first, extent);
            pipeline.subList(first, last + 1).forEach(driver -> fill(lane, driver));
            lane.write(
                    page,
                    first == last ? "driver " + first : "drivers " + first + " to " + last,
                    index * LANE_PITCH + 1);
        }
        page.close();
    }

    /** Without a trace, the driver's totals are laid end to end. */
    private void fill(Lane lane, DriverStats driver) {
        if (isTraced) {
            driver.timeline()
                    .forEach(span -> lane.add(new Activity(span.state(), span.reason()), span.start(), span.length()));
            return;
        }
        Duration start = Duration.ZERO;
        for (Activity activity : Activity.ALL) {
            Duration length = activity.timeOf(List.of(driver));
            lane.add(activity, start, length);
            start = start.plus(length);
        }
    }

    /** Multiples of 1, 2 or 5 times a power of ten, short of the very end, where a label has no room. */
    private LongStream ticks() {
        long nanos = extent.toNanos();
        long step = LongStream.iterate(1, power -> power * 10)
                .flatMap(power -> LongStream.of(power, 2 * power, 5 * power))
                .filter(candidate -> nanos / candidate < MAX_TICKS)
                .findFirst()
                .orElseThrow();
        return LongStream.iterate(0, tick -> tick < 0.95 * nanos, tick -> tick + step);
    }

    private String position(long nanos) {
        return Math.round(1e4 * nanos / extent.toNanos()) / 100.0 + "%";
    }

    /** A driver's name is its index, and then its pipeline's. */
    private static String pipelineOf(DriverStats driver) {
        return driver.name().replaceFirst("^driver \\d+ ", "");
    }

    /** They keep their order. */
    private static List<List<DriverStats>> busiest(List<List<DriverStats>> pipelines) {
        return IntStream.range(0, pipelines.size())
                .boxed()
                .sorted(Comparator.comparing(
                        index -> Activity.RUNNING.timeOf(pipelines.get(index)).negated()))
                .limit(MAX_PIPELINES)
                .sorted()
                .map(pipelines::get)
                .toList();
    }

    private static int driversPerLane(List<List<DriverStats>> pipelines) {
        return IntStream.iterate(1, count -> 2 * count)
                .filter(count -> pipelines.stream()
                                .mapToInt(pipeline -> lanes(pipeline, count))
                                .sum()
                        <= MAX_LANES)
                .findFirst()
                .orElseThrow();
    }

    private static int lanes(List<DriverStats> pipeline, int driversPerLane) {
        return (pipeline.size() + driversPerLane - 1) / driversPerLane;
    }

    private static long totalNanos(DriverStats driver) {
        return Activity.ALL.stream()
                .mapToLong(activity -> activity.timeOf(List.of(driver)).toNanos())
                .sum();
    }
}

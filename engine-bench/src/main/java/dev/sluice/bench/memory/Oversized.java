package dev.sluice.bench.memory;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.Engine;
import dev.sluice.bench.data.ChildJvm;
import dev.sluice.error.SluiceException;
import dev.sluice.task.Task;
import dev.sluice.task.TaskStats;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One query whose state is many times the engine's limit, in a JVM that does nothing else. */
public final class Oversized {
    /** The heap is resident from the start, so whatever grows is not heap. */
    private static final List<String> FIXED_HEAP = List.of("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch");

    private static final long WARM_UP_LIMIT = 8_000_000;

    /** The JIT compiler frees its scratch memory every five seconds. Left in the baseline, that would hide growth. */
    private static final long COMPILER_SETTLES_MILLIS = 6_000;

    private static final double MAX_GROWTH_OVER_LIMIT = 1.25;

    private final HungryQuery query;
    private final int times;
    private final int threads;
    private final List<String> problems = new ArrayList<>();

    private Oversized(HungryQuery query, int times, int threads) {
        this.query = query;
        this.times = times;
        this.threads = threads;
    }

    static Finding measure(HungryQuery query, long limit, int times, int threads)
            throws IOException, InterruptedException {
        Path file = Files.createTempFile("sluice-finding", ".json");
        try {
            ChildJvm.run(
                    FIXED_HEAP,
                    Oversized.class,
                    query.name(),
                    Long.toString(limit),
                    Integer.toString(times),
                    Integer.toString(threads),
                    file.toString());
            return new ObjectMapper().readValue(file.toFile(), Finding.class);
        } finally {
            Files.delete(file);
        }
    }

    /** The child's side of {@link #measure}. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Oversized benchmark = new Oversized(
                HungryQuery.valueOf(arguments[0]), Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3]));
        Finding finding = benchmark.measureHere(Long.parseLong(arguments[1]));
        new ObjectMapper().writeValue(new File(arguments[4]), finding);
    }

    private Finding measureHere(long limit) throws IOException, InterruptedException {
        if (limit > WARM_UP_LIMIT) {
            run(WARM_UP_LIMIT);
            Thread.sleep(COMPILER_SETTLES_MILLIS);
        }
        long baseline = ResidentMemory.isKnown() ? ResidentMemory.baseline() : 0;
        Map<String, Number> figures = run(limit);
        if (ResidentMemory.isKnown()) {
            long growth = ResidentMemory.peak() - baseline;
            figures.put("residentBaselineBytes", baseline);
            figures.put("residentGrowthBytes", growth);
            figures.put("growthOverLimit", (double) growth / limit);
        }
        return new Finding(
                query.name().toLowerCase(Locale.ROOT),
                problems,
                figures,
                Map.of("growthOverLimit", MAX_GROWTH_OVER_LIMIT));
    }

    private Map<String, Number> run(long limit) {
        long rows = Math.multiplyExact(limit, times) / RandomRows.ROW_BYTES;
        String context = "under " + limit + " bytes: ";
        try (Engine engine =
                        Engine.builder().threads(threads).memoryLimit(limit).build();
                Task task = engine.newTask(query.plan(rows).build())) {
            try {
                Digest answer = new Digest();
                task.start(threads).forEach(answer::add);
                answer.differences(query.expected(rows), query == HungryQuery.SORT)
                        .forEach(difference -> problems.add(context + difference));
            } catch (SluiceException e) {
                problems.add(context + e);
            }
            task.completion().join();
            TaskStats stats = task.stats();
            long peak = engine.memory().peakBytes();
            if (peak > limit) {
                problems.add(context + "the accounted peak was " + peak);
            }
            Map<String, Number> figures = new LinkedHashMap<>();
            figures.put("limitBytes", limit);
            figures.put("stateBytes", rows * RandomRows.ROW_BYTES);
            figures.put("seconds", stats.wallTime().toNanos() / 1e9);
            figures.put("spilledBytes", stats.spilledBytes());
            figures.put("peakBytes", peak);
            return figures;
        }
    }
}

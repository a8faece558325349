package dev.sluice.bench.service;

import static dev.sluice.bench.service.LoadOptions.checkRange;

import dev.sluice.bench.service.ServiceProcess.Figure;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code service-soak} command. It exits with 1 on a wrong answer, or if the service is not left as it was found. */
@Command(
        name = "service-soak",
        description = "Sends the example service mixed requests, a tenth of which hang up, and looks for leaks.",
        showDefaultValues = true,
        sortOptions = false)
public final class ServiceSoakCommand implements Callable<Integer> {
    /** 26 bytes for each of 20,000 requests. */
    private static final long TOLERANCE_BYTES = 512 << 10;

    /** Longer than the engine keeps an idle thread, and shorter than a request's deadline, which would hide a lost cancel. */
    private static final int PATIENCE_SECONDS = 40;

    private record Footprint(
            long threads, long offHeapBytes, long heapBytes, long poolBytes, long spillFileBytes, long tasks) {
        static Footprint of(ServiceProcess service) throws IOException {
            return new Footprint(
                    service.ask(Figure.THREADS),
                    service.ask(Figure.OFF_HEAP_BYTES),
                    service.ask(Figure.HEAP_BYTES),
                    service.gauge("sluice.memory.used_bytes"),
                    service.gauge("sluice.spill.file_bytes"),
                    service.gauge("sluice.tasks"));
        }

        boolean isBackAt(Footprint baseline) {
            return threads <= baseline.threads
                    && heapBytes <= baseline.heapBytes + TOLERANCE_BYTES
                    && poolBytes == 0
                    && spillFileBytes == 0
                    && tasks == 0;
        }

        void print(PrintWriter out, String when) {
            out.printf(
                    Locale.ROOT,
                    "%-7s heap %,d B, off heap %,d B, threads %d, pool %d B, spill files %d B, tasks %d%n",
                    when,
                    heapBytes,
                    offHeapBytes,
                    threads,
                    poolBytes,
                    spillFileBytes,
                    tasks);
        }
    }

    @Option(names = "--requests", paramLabel = "N", description = "How many follow the baseline.")
    int requests = 20_000;

    @Option(names = "--warmup", paramLabel = "N", description = "How many come before it.")
    int warmup = 2_000;

    @Option(names = "--clients", paramLabel = "N", description = "How many are under way at once.")
    int clients = 64;

    @Option(names = "--rows", paramLabel = "N", description = "The size of the table.")
    int rows = 200_000;

    @Mixin
    LoadOptions options = new LoadOptions();

    @Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException {
        checkRange(spec, "--requests", requests, 1, 100_000_000);
        checkRange(spec, "--warmup", warmup, 0, 100_000_000);
        checkRange(spec, "--clients", clients, 1, 128);
        checkRange(spec, "--rows", rows, 1, LoadOptions.MAX_ROWS);
        PrintWriter out = spec.commandLine().getOut();
        Sales sales = new Sales(rows);
        Referee referee = new Referee(sales);
        try (ServiceProcess service = options.startService("-XX:NativeMemoryTracking=summary")) {
            try (Connection connection = service.connect()) {
                referee.refresh(connection);
            }
            new Traffic(sales, referee).run(service, warmup, clients);
            Footprint baseline = atRest(service, referee, Long.MAX_VALUE);
            baseline.print(out, "Before:");

            long cancelled = service.gauge("service.canceled_tasks");
            long spilled = service.gauge("service.spilled_bytes");
            long start = System.nanoTime();
            Map<String, Integer> outcomes = new Traffic(sales, referee).run(service, requests, clients);
            out.printf(Locale.ROOT, "%,d requests from %d clients in %.1f s%n", requests, clients, secondsSince(start));
            outcomes.forEach((outcome, count) -> out.printf(Locale.ROOT, "  %,7d %s%n", count, outcome));

            Footprint after = atRest(service, referee, baseline.threads());
            out.printf(
                    Locale.ROOT,
                    "The engine cancelled %,d tasks and spilled %,d MB.%n",
                    service.gauge("service.canceled_tasks") - cancelled,
                    (service.gauge("service.spilled_bytes") - spilled) / 1_000_000);
            after.print(out, "After:");
            referee.require(after.isBackAt(baseline), "the service is not back at its baseline");
            long kept = service.ask(Figure.OFF_HEAP_BYTES_ONCE_CLOSED);
            out.printf(Locale.ROOT, "Closed: off heap %,d B%n", kept);
            referee.require(kept <= TOLERANCE_BYTES, "the closed service still has memory off the heap");
        }
        return referee.conclude(out);
    }

    /** Waits for idle threads to go, since they would hide leaked ones. A fork-join pool lets go of one at a time. */
    private static Footprint atRest(ServiceProcess service, Referee referee, long threads)
            throws IOException, InterruptedException {
        referee.require(fallsTo(0, Figure.HANDLER_THREADS, service), "a request outlived its client");
        referee.require(fallsTo(0, Figure.BACKGROUND_THREADS, service), "the engine kept idle threads");
        referee.require(fallsTo(threads, Figure.THREADS, service), "threads were left behind");
        return Footprint.of(service);
    }

    private static boolean fallsTo(long most, Figure figure, ServiceProcess service)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (service.ask(figure) > most) {
            if (secondsSince(start) > PATIENCE_SECONDS) {
                return false;
            }
            TimeUnit.MILLISECONDS.sleep(200);
        }
        return true;
    }

    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}

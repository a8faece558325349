package dev.sluice.bench.service;

import static dev.sluice.bench.service.LoadOptions.checkRange;

import dev.sluice.bench.runtime.Samples;
import dev.sluice.bench.service.Referee.Reply;
import dev.sluice.bench.service.Sales.Question;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code service-latency} command. It exits with 1 on a wrong answer, or if a neighbour did not do its part. */
@Command(
        name = "service-latency",
        description =
                "Times the example service's small queries beside a stalled export, spilling sorts and refreshes.",
        showDefaultValues = true,
        sortOptions = false)
public final class ServiceLatencyCommand implements Callable<Integer> {
    /** The export must not reach its deadline. */
    private static final int MAX_SECONDS = 45;

    @Option(names = "--rate", paramLabel = "N", description = "Small queries a second.")
    int rate = 200;

    @Option(names = "--seconds", paramLabel = "N", description = "How long they run beside the rest; alone, a third.")
    int seconds = 30;

    @Option(names = "--warmup", paramLabel = "N", description = "The seconds of an untimed run before that.")
    int warmup = 10;

    @Option(names = "--rows", paramLabel = "N", description = "The size of the table.")
    int rows = 1_000_000;

    @Option(names = "--memory-mb", paramLabel = "N", description = "The memory limit of the export and of each sort.")
    int memoryMegabytes = 16;

    @Mixin
    LoadOptions options = new LoadOptions();

    @Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    CommandSpec spec;

    private final ExecutorService threads = Executors.newCachedThreadPool();

    private record Timed(Reply reply, Fingerprint body, long nanos) {}

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        checkRange(spec, "--rate", rate, 1, 10_000);
        checkRange(spec, "--seconds", seconds, 1, MAX_SECONDS);
        checkRange(spec, "--warmup", warmup, 0, MAX_SECONDS);
        checkRange(spec, "--rows", rows, 1, LoadOptions.MAX_ROWS);
        checkRange(spec, "--memory-mb", memoryMegabytes, 4, 64);
        PrintWriter out = spec.commandLine().getOut();
        Sales sales = new Sales(rows);
        Referee referee = new Referee(sales);
        try (ServiceProcess service = options.startService()) {
            try (Connection connection = service.connect()) {
                referee.refresh(connection);
            }
            if (warmup > 0) {
                Neighbours neighbours = new Neighbours(service, sales, referee, memoryMegabytes, threads);
                time(rate * warmup, service, sales, referee);
                neighbours.finish(new PrintWriter(Writer.nullWriter()));
            }
            print(out, "Alone", time(Math.max(1, rate * seconds / 3), service, sales, referee));
            Neighbours neighbours = new Neighbours(service, sales, referee, memoryMegabytes, threads);
            print(out, "Beside the rest", time(rate * seconds, service, sales, referee));
            neighbours.finish(out);
        } finally {
            threads.shutdownNow();
        }
        return referee.conclude(out);
    }

    /**
     * An open loop: each query is due at a fixed time, waits for no other, and is timed from when it was due. So a stall counts
     * against every query that it delays, even if it is this process that stalls.
     */
    private Samples time(int queries, ServiceProcess service, Sales sales, Referee referee)
            throws InterruptedException, ExecutionException {
        Random random = new Random(queries);
        Queue<Connection> idle = new ConcurrentLinkedQueue<>();
        List<Future<Timed>> answers = new ArrayList<>();
        long start = System.nanoTime();
        for (int query = 0; query < queries; query++) {
            Question question = sales.customer(random.nextInt(Sales.CUSTOMERS));
            long due = start + TimeUnit.SECONDS.toNanos(query) / rate;
            while (due - System.nanoTime() > 0) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            answers.add(threads.submit(() -> {
                Connection connection = Objects.requireNonNullElseGet(idle.poll(), service::connect);
                Reply reply = referee.ask(connection, question);
                Timed timed = new Timed(reply, connection.readBody(new Fingerprint()), System.nanoTime() - due);
                idle.add(connection);
                return timed;
            }));
        }
        Samples samples = new Samples();
        for (Future<Timed> answer : answers) {
            Timed timed = answer.get();
            samples.add(timed.nanos());
            referee.judge(timed.reply(), timed.body());
        }
        idle.forEach(Connection::close);
        return samples;
    }

    private void print(PrintWriter out, String scene, Samples times) {
        out.printf(
                Locale.ROOT,
                "%s: %,d queries at %d a second, median %.2f ms, p90 %.2f ms, p99 %.2f ms, worst %.2f ms%n",
                scene,
                times.count(),
                rate,
                times.millisAt(50),
                times.millisAt(90),
                times.millisAt(99),
                times.millisAt(100));
    }
}

package dev.sluice.bench.service;

import dev.sluice.bench.service.Referee.Reply;
import dev.sluice.bench.service.Sales.Question;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** What small queries are measured beside: an export that nobody reads, one spilling sort after another, and refreshes. */
final class Neighbours {
    private static final int SECONDS_BETWEEN_REFRESHES = 2;

    private final ServiceProcess service;
    private final Referee referee;
    private final long spilledBefore;
    private final Connection stalled;
    private final Reply export;
    private final CountDownLatch stop = new CountDownLatch(1);
    private final Future<List<Runnable>> sorts;
    private final Future<Integer> refreshes;

    /** They start at once. */
    Neighbours(ServiceProcess service, Sales sales, Referee referee, int memoryMegabytes, ExecutorService threads)
            throws IOException {
        this.service = service;
        this.referee = referee;
        this.spilledBefore = service.gauge("service.spilled_bytes");
        this.stalled = service.connect();
        String limit = "memory_mb=" + memoryMegabytes;
        this.export = referee.ask(stalled, sales.export(0, Sales.DAYS).with(limit));
        this.sorts =
                threads.submit(() -> keepSorting(sales.ranking(0, Sales.DAYS).with(limit)));
        this.refreshes = threads.submit(this::keepRefreshing);
    }

    /** Stops them, checks that each did what it stands for, and only now spends time on judging their answers. */
    void finish(PrintWriter out) throws IOException, InterruptedException, ExecutionException {
        stop.countDown();
        List<Runnable> judgements = sorts.get();
        int refreshCount = refreshes.get();
        long spilled = service.gauge("service.spilled_bytes") - spilledBefore;
        referee.require(spilled > 0, "no sort spilled: raise --rows, or lower --memory-mb");
        long blocked = service.gauge("sluice.drivers.blocked");
        referee.require(blocked > 0, "the export did not stall its task: raise --rows");
        Fingerprint exported = new Fingerprint();
        try (stalled) {
            referee.judge(export, stalled.readBody(exported));
        }
        judgements.forEach(Runnable::run);
        out.printf(
                Locale.ROOT,
                "  %d sorts spilled %,d MB; %d refreshes; the export still had %d driver blocked, then gave its %s%n",
                judgements.size(),
                spilled / 1_000_000,
                refreshCount,
                blocked,
                exported);
    }

    private List<Runnable> keepSorting(Question sort) throws IOException {
        List<Runnable> judgements = new ArrayList<>();
        try (Connection connection = service.connect()) {
            do {
                Reply reply = referee.ask(connection, sort);
                Fingerprint body = connection.readBody(new Fingerprint());
                judgements.add(() -> referee.judge(reply, body));
            } while (stop.getCount() > 0);
        }
        return judgements;
    }

    private int keepRefreshing() throws IOException, InterruptedException {
        int count = 0;
        try (Connection connection = service.connect()) {
            do {
                referee.refresh(connection);
                count++;
            } while (!stop.await(SECONDS_BETWEEN_REFRESHES, TimeUnit.SECONDS));
        }
        return count;
    }
}

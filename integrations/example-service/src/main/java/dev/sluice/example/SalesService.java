package dev.sluice.example;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.formats.Csv;
import dev.sluice.formats.CsvOptions;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.ResourceGroup;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Answers questions about one table of sales, over HTTP on 127.0.0.1. All requests share one engine. Thread-safe. */
public final class SalesService implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(SalesService.class.getName());
    private static final int MAX_SECONDS = 60;
    private static final int MAX_REQUESTS = 128;
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    // However many exports and sorts there are, they leave the small queries half of the memory and most of the time.
    private static final ResourceGroup SMALL =
            ResourceGroup.builder("small").cpuWeight(4).build();
    private static final ResourceGroup BULK =
            ResourceGroup.builder("bulk").memoryLimit(256 << 20).build();
    private static final ResourceGroup REFRESH =
            ResourceGroup.builder("refresh").maxRunningQueries(1).build();

    static {
        // The JDK's server has no other place for these. The last two free the thread of a client that has stalled.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxReqTime", String.valueOf(MAX_SECONDS));
        System.setProperty("sun.net.httpserver.maxRspTime", String.valueOf(MAX_SECONDS + 5));
    }

    private final Metrics metrics = new Metrics();
    private final Engine engine =
            Engine.builder().memoryLimit(512 << 20).onCompletion(metrics::count).build();
    private final MemoryTable sales =
            MemoryTable.ofRows(SalesPlans.SALES, List.of()).named("sales");
    private final SalesPlans plans = new SalesPlans(sales);
    private final ThreadPoolExecutor handlers =
            new ThreadPoolExecutor(MAX_REQUESTS, MAX_REQUESTS, 2, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
    private final HttpServer server;

    /** Starts with an empty table. Port 0 takes any that is free. */
    public SalesService(int port) throws IOException {
        handlers.allowCoreThreadTimeOut(true);
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), MAX_REQUESTS);
        server.setExecutor(handlers);
        server.createContext("/", this::handle);
        server.start();
    }

    public static void main(String[] arguments) throws IOException {
        String port = arguments.length == 0 ? "8080" : String.join(" ", arguments);
        if (!port.matches("[0-9]{1,5}") || Integer.parseInt(port) > 65_535) {
            System.err.println("The one argument is a port from 0 to 65535, not \"" + port + "\"");
            System.exit(2);
        }
        SalesService service = new SalesService(Integer.parseInt(port));
        Runtime.getRuntime().addShutdownHook(new Thread(service::close));
        System.out.println("Listening on http://127.0.0.1:" + service.port());
    }

    public int port() {
        return server.getAddress().getPort();
    }

    /** Breaks off the requests that are under way. Their handlers close their batches before the engine looks for leaks. */
    @Override
    public void close() {
        server.stop(0);
        handlers.shutdownNow();
        try {
            handlers.awaitTermination(MAX_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        sales.close();
        engine.close();
    }

    private void handle(HttpExchange exchange) throws IOException {
        Response response = new Response(exchange);
        try {
            route(new Request(exchange), response);
        } catch (Refusal refusal) {
            response.sendError(refusal.status, String.valueOf(refusal.getMessage()));
        } catch (SluiceException error) {
            int status = statusOf(error);
            LOG.log(status == 500 ? Level.ERROR : Level.DEBUG, error.safeMessage());
            response.sendError(
                    status,
                    status == 400
                            ? String.valueOf(error.getMessage())
                            : error.code().name());
        }
    }

    private void route(Request request, Response response) throws IOException {
        TaskOptions.Builder options = TaskOptions.builder()
                .label(request.path())
                .memoryLimit(request.limit("memory_mb", 4, 64) << 20)
                .deadline(Duration.ofMillis(request.limit("timeout_ms", 1, MAX_SECONDS * 1000)));
        switch (request.path()) {
            case "/customer" -> {
                options.parameter("id", request.number("id", 0, Integer.MAX_VALUE));
                query(plans.customer, options.group(SMALL), 1, request, response);
            }
            case "/referrers" -> query(plans.referrers, period(request, options).group(SMALL), 1, request, response);
            case "/export" -> query(plans.export, period(request, options).group(BULK), 1, request, response);
            case "/ranking" -> query(plans.ranking, period(request, options).group(BULK), CORES, request, response);
            case "/sales" -> refresh(options.group(REFRESH), request, response);
            case "/gauges" -> {
                request.requireMethod("GET");
                request.requireNothingElse();
                response.sendText(200, metrics.report(engine.gauges()));
            }
            default -> throw new Refusal(404, "try /customer, /referrers, /export, /ranking, /sales or /gauges");
        }
    }

    private static TaskOptions.Builder period(Request request, TaskOptions.Builder options) {
        return options.parameter("from", request.date("from")).parameter("to", request.date("to"));
    }

    /** However this is left, as by a write to a client that has gone, closing the task stops it and frees its memory. */
    private void query(PlanNode plan, TaskOptions.Builder options, int drivers, Request request, Response response)
            throws IOException {
        request.requireMethod("GET");
        request.requireNothingElse();
        try (Task task = engine.newTask(plan, options.build())) {
            response.sendRows(task.start(drivers), engine.memory());
        }
    }

    /** Replaces every row, or none. Queries that have started keep the rows that they started with. */
    private void refresh(TaskOptions.Builder options, Request request, Response response) throws IOException {
        request.requireMethod("PUT");
        request.requireNothingElse();
        Path file = Files.createTempFile("sales", ".csv");
        try (MemoryTable.Builder rows = MemoryTable.builder(SalesPlans.SALES)) {
            request.saveBody(file);
            CsvOptions csv = CsvOptions.builder().schema(SalesPlans.SALES).build();
            PlanNode read = PlanBuilder.scan(Csv.table(file, csv)).build();
            try (Task task = engine.newTask(read, options.build())) {
                task.start(1).forEach(rows::append);
            }
            try (MemoryTable fresh = rows.build()) {
                sales.replace(fresh);
                response.sendText(200, fresh.rowCount() + " rows");
            }
        } finally {
            Files.delete(file);
        }
    }

    private static int statusOf(SluiceException error) {
        if (error.code() == ErrorCode.MALFORMED_FILE || error.code() == ErrorCode.UNSUPPORTED_FILE) {
            return 400;
        }
        return switch (error.category()) {
            case USER -> 400;
            case RESOURCE -> 503;
            case CANCELED -> 504;
            default -> 500;
        };
    }
}

package dev.sluice.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.sluice.batch.Batch;
import dev.sluice.formats.BatchWriter;
import dev.sluice.formats.Csv;
import dev.sluice.memory.MemoryPool;
import dev.sluice.task.Results;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The answer to one request. One thread.
 *
 * <p>Closing the body sends the last chunk, which tells the client that the answer is whole. So it is closed only on
 * success, never by a {@code try}. An exception that leaves the handler makes the server drop the connection instead.
 */
final class Response {
    private static final Duration HEARTBEAT = Duration.ofMillis(250);
    private static final int CHUNKED = 0;

    private final HttpExchange exchange;
    private final OutputStream body;

    Response(HttpExchange exchange) {
        this.exchange = exchange;
        this.body = exchange.getResponseBody();
    }

    /** Sends rows as they come. A slow client slows this thread, and the task then waits without holding another. */
    void sendRows(Results results, MemoryPool memory) throws IOException {
        try (BatchWriter csv = Csv.format().open(results.rowType(), body, memory)) {
            for (Batch next = next(results); next != null; next = next(results)) {
                try (Batch batch = next) {
                    begin(200, "text/csv");
                    csv.write(batch);
                }
            }
            begin(200, "text/csv");
            csv.finish();
        }
        body.close();
    }

    void sendText(int status, String text) throws IOException {
        begin(status, "text/plain");
        body.write((text + "\n").getBytes(UTF_8));
        body.close();
    }

    /** Once 200 has gone out, all that is left is to say why, and to break off. */
    void sendError(int status, String message) throws IOException {
        if (hasBegun()) {
            body.write(("error " + status + ": " + message + "\n").getBytes(UTF_8));
            body.flush();
            throw new IOException("broke off the answer: " + message);
        }
        sendText(status, message);
    }

    /** This server learns that a client has left only when a write fails, so a quiet query writes empty lines. */
    private @Nullable Batch next(Results results) throws IOException {
        while (!results.await(HEARTBEAT)) {
            begin(200, "text/csv");
            body.write('\n');
            body.flush();
        }
        return results.next();
    }

    /** Called as late as can be, so that a query that fails early gets the status that it deserves. */
    private void begin(int status, String contentType) throws IOException {
        if (!hasBegun()) {
            exchange.getResponseHeaders().set("Content-Type", contentType + "; charset=utf-8");
            exchange.sendResponseHeaders(status, CHUNKED);
        }
    }

    private boolean hasBegun() {
        return exchange.getResponseCode() != -1;
    }
}

package dev.sluice.flight;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.batch.Batch;
import dev.sluice.exchange.Pages;
import io.grpc.stub.ServerCallStreamObserver;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.apache.arrow.flight.impl.Flight.FlightData;
import org.jspecify.annotations.Nullable;

/**
 * The server's side of one fetch. It holds no thread while it waits for pages, and encodes each only when the connection
 * has taken the one before. Thread-safe.
 */
final class Answer {
    private final Ticket ticket;
    private final CompletableFuture<Pages> fetch;
    private final ServerCallStreamObserver<FlightData> out;
    private final Consumer<Answer> onEnd;

    // Guarded by this, as is writing to the call.
    private @Nullable Pages pages;
    private int pagesSent;
    private long bytesSent;
    private boolean ended;

    Answer(
            Ticket ticket,
            CompletableFuture<Pages> fetch,
            ServerCallStreamObserver<FlightData> out,
            Consumer<Answer> onEnd) {
        this.ticket = ticket;
        this.fetch = fetch;
        this.out = out;
        this.onEnd = onEnd;
    }

    void start(Threads threads) {
        out.setOnCancelHandler(this::abandon);
        out.setOnReadyHandler(this::write);
        abandonIfRejected(() -> {
            Future<?> timer = threads.schedule(() -> fetch.cancel(false), ticket.waitMillis(), MILLISECONDS);
            // This may run on a driver's thread, which is not to encode pages or wait while another thread does.
            var unused = fetch.whenComplete((fetched, error) -> {
                timer.cancel(false);
                abandonIfRejected(() -> threads.execute(() -> arrived(fetched, error)));
            });
        });
    }

    /** Withdraws the request and lets go of the pages, which the output buffer still has for another try. */
    void abandon() {
        end();
        fetch.cancel(false);
        // The threads of a server that is closing may never deliver them.
        var unused = fetch.whenComplete(this::arrived);
    }

    private void abandonIfRejected(Runnable handOver) {
        try {
            handOver.run();
        } catch (RejectedExecutionException serverClosed) {
            abandon();
        }
    }

    private synchronized void arrived(@Nullable Pages fetched, @Nullable Throwable error) {
        pages = fetched != null ? fetched : Pages.of(List.of(), 0, false);
        if (ended) {
            pages.close();
        } else if (error == null || error instanceof CancellationException) {
            write();
        } else {
            fail(error);
        }
    }

    private synchronized void write() {
        try {
            while (pages != null && !ended && out.isReady()) {
                writeNext(pages);
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            fail(e);
        }
    }

    private void writeNext(Pages all) {
        if (pagesSent == all.batches().size()) {
            finish(new Ending(all.nextPageBytes(), all.isLast()));
        } else if (ticket.isFilledBy(bytesSent)) {
            // The next page was among those that fit in this request, so it fits in another of the same size.
            finish(new Ending(ticket.request().maxBytes(), false));
        } else {
            try (Batch page = all.batches().get(pagesSent)) {
                FlightData message = PageEncoder.page(page, ticket.maxPageBytes());
                if (pagesSent++ == 0) {
                    out.onNext(PageEncoder.schema(page.rowType()));
                }
                bytesSent += message.getSerializedSize();
                out.onNext(message);
            }
        }
    }

    private void finish(Ending ending) {
        end();
        out.onNext(ending.toMessage());
        out.onCompleted();
    }

    private void fail(Throwable error) {
        end();
        out.onError(RemoteErrors.toStatus(error));
    }

    private synchronized void end() {
        ended = true;
        if (pages != null) {
            pages.close();
        }
        onEnd.accept(this);
    }
}

package dev.sluice.flight;

import static dev.sluice.flight.PageDecoder.require;

import dev.sluice.batch.Batch;
import dev.sluice.exchange.Pages;
import dev.sluice.memory.MemoryPool;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.impl.Flight.FlightData;
import org.apache.arrow.flight.impl.FlightServiceGrpc;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** The client's side of one fetch. Whole pages that came before a connection broke are an answer, so none crosses twice. */
final class Fetch extends RetriedCall<Flight.Ticket, FlightData> {
    final CompletableFuture<Pages> answer = new CompletableFuture<>();
    final Target target;

    private final Ticket ticket;
    private final BufferAllocator allocator;
    private final MemoryPool memory;
    private final Consumer<Fetch> onEnd;
    private final List<Batch> pages = new ArrayList<>();
    private long bytes;
    private @Nullable PageDecoder decoder;
    private @Nullable Ending ending;

    Fetch(Link link, Ticket ticket, BufferAllocator allocator, MemoryPool memory, Consumer<Fetch> onEnd) {
        super(link, FlightServiceGrpc.getDoGetMethod());
        this.target = ticket.target();
        this.ticket = ticket;
        this.allocator = allocator;
        this.memory = memory;
        this.onEnd = onEnd;
    }

    /** A repeat does not wait for pages, or connections that keep breaking would make a slow producer look dead. */
    @Override
    Flight.Ticket request(boolean repeated) {
        return (repeated ? ticket.withoutWait() : ticket).toMessage();
    }

    @Override
    void receive(FlightData message) {
        require(ending == null, "it goes on after its ending");
        if (message.getDataHeader().isEmpty()) {
            ending = Ending.parse(message);
        } else if (decoder == null) {
            decoder = new PageDecoder(message, allocator);
        } else {
            require(!ticket.isFilledBy(bytes), "it has more pages than were asked for");
            bytes += message.getSerializedSize();
            pages.add(decoder.page(message, memory));
        }
    }

    @Override
    boolean salvage() {
        decoder = null;
        if (ending == null && !pages.isEmpty()) {
            ending = Ending.UNKNOWN;
        }
        return ending != null;
    }

    @Override
    void succeeded() {
        require(ending != null, "it has no ending");
        Ending end = Objects.requireNonNull(ending);
        Pages fetched = Pages.of(pages, end.nextPageBytes(), end.last());
        onEnd.accept(this);
        if (!answer.complete(fetched)) {
            fetched.close();
        }
    }

    @Override
    void failed(Throwable error) {
        pages.forEach(Batch::close);
        onEnd.accept(this);
        answer.completeExceptionally(error);
    }
}

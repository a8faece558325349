package dev.sluice.flight;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import com.google.protobuf.ByteString;
import dev.sluice.error.SluiceException;
import dev.sluice.exchange.PageRequest;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.arrow.flight.impl.Flight;

/**
 * A fetch, as the ticket of a {@code DoGet}. The answer is a schema and pages, if there are any, and then an {@link Ending}.
 *
 * @param waitMillis after how long without a page the server answers with none, to show that it is alive
 * @param maxPageBytes the largest message that the client takes
 */
record Ticket(UUID server, PageRequest request, int waitMillis, int maxPageBytes) {
    private static final byte VERSION = 1;
    private static final int FIXED_BYTES = 2 + 2 * Integer.BYTES + 2 * Long.BYTES;

    static Ticket parse(Flight.Ticket message) {
        ByteString bytes = message.getTicket();
        ByteBuffer fixed = bytes.asReadOnlyByteBuffer();
        if (bytes.size() < FIXED_BYTES || fixed.get() != VERSION) {
            throw new SluiceException(INVALID_ARGUMENT, "the ticket is not one of version " + VERSION);
        }
        Target target = Target.parse(bytes.substring(FIXED_BYTES));
        PageRequest request = PageRequest.of(target.producer(), target.destination(), fixed.getLong(), fixed.getLong())
                .urgent(fixed.get() != 0);
        return new Ticket(target.server(), request, fixed.getInt(), fixed.getInt());
    }

    Target target() {
        return new Target(server, request.producer(), request.destination());
    }

    Ticket withoutWait() {
        return new Ticket(server, request, 0, maxPageBytes);
    }

    /** Whether an answer has no room for another page. Pages may be wider on the wire than where they were weighed. */
    boolean isFilledBy(long pageBytesSent) {
        return pageBytesSent > request.maxBytes();
    }

    Flight.Ticket toMessage() {
        ByteBuffer fixed = ByteBuffer.allocate(FIXED_BYTES)
                .put(VERSION)
                .putLong(request.firstPage())
                .putLong(request.maxBytes())
                .put((byte) (request.isUrgent() ? 1 : 0))
                .putInt(waitMillis)
                .putInt(maxPageBytes);
        return Flight.Ticket.newBuilder()
                .setTicket(ByteString.copyFrom(fixed.array()).concat(target().toBytes()))
                .build();
    }
}

package dev.sluice.exchange;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.connector.Split;
import dev.sluice.error.SluiceException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One destination of another task's output, for the host to add to an {@code exchange} or {@code mergeExchange}. The task
 * that gets it releases the destination, whether it reads it or not. Immutable.
 */
public final class RemoteSplit implements Split {
    private final ExchangeTransport transport;
    private final String producer;
    private final int destination;

    private RemoteSplit(ExchangeTransport transport, String producer, int destination) {
        this.transport = Objects.requireNonNull(transport, "transport");
        this.producer = Objects.requireNonNull(producer, "producer");
        this.destination = destination;
    }

    /** The transport stays the caller's, who keeps it open until the reading task has ended. */
    public static RemoteSplit of(ExchangeTransport transport, String producer, int destination) {
        if (destination < 0) {
            throw new SluiceException(INVALID_ARGUMENT, "destinations count from 0, so there is no " + destination);
        }
        return new RemoteSplit(transport, producer, destination);
    }

    /** What reaches the producer's {@link OutputBuffers}. */
    public ExchangeTransport transport() {
        return transport;
    }

    /** The name under which those buffers made the producing task. */
    public String producer() {
        return producer;
    }

    /** Which of the producer's destinations, from 0. */
    public int destination() {
        return destination;
    }

    @Override
    public void discard() {
        transport.release(producer, destination);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RemoteSplit that
                && transport.equals(that.transport)
                && producer.equals(that.producer)
                && destination == that.destination;
    }

    @Override
    public int hashCode() {
        return Objects.hash(transport, producer, destination);
    }

    @Override
    public String toString() {
        return "destination " + destination + " of \"" + producer + "\"";
    }
}

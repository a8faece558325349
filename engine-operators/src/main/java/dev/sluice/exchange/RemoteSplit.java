package dev.sluice.exchange;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.connector.Split;
import dev.sluice.error.SluiceException;
import java.util.Objects;

/**
 * One destination of another task's output, for the host to add to an {@code exchange} or {@code mergeExchange}. The task
 * that gets it releases the destination, whether it reads it or not.
 */
public record RemoteSplit(ExchangeTransport transport, String producer, int destination) implements Split {
    public RemoteSplit {
        Objects.requireNonNull(transport, "transport");
        Objects.requireNonNull(producer, "producer");
        if (destination < 0) {
            throw new SluiceException(INVALID_ARGUMENT, "destinations count from 0, so there is no " + destination);
        }
    }

    @Override
    public void discard() {
        transport.release(producer, destination);
    }

    @Override
    public String toString() {
        return "destination " + destination + " of \"" + producer + "\"";
    }
}

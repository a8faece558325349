package dev.sluice.exchange;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import java.util.Objects;

/** Asks for a destination's pages from one number on, which acknowledges all those before it. Immutable. */
public final class PageRequest {
    private final String producer;
    private final int destination;
    private final long firstPage;
    private final long maxBytes;
    private final boolean urgent;

    private PageRequest(String producer, int destination, long firstPage, long maxBytes, boolean urgent) {
        this.producer = producer;
        this.destination = destination;
        this.firstPage = firstPage;
        this.maxBytes = maxBytes;
        this.urgent = urgent;
    }

    /** A request that is not urgent; throws {@code INVALID_ARGUMENT} for a negative number. */
    public static PageRequest of(String producer, int destination, long firstPage, long maxBytes) {
        if (destination < 0 || firstPage < 0 || maxBytes < 0) {
            throw new SluiceException(INVALID_ARGUMENT, "a page request cannot hold a negative number");
        }
        return new PageRequest(Objects.requireNonNull(producer, "producer"), destination, firstPage, maxBytes, false);
    }

    /** The same request, but for what {@link #isUrgent} says. */
    public PageRequest urgent(boolean isUrgent) {
        return new PageRequest(producer, destination, firstPage, maxBytes, isUrgent);
    }

    /** The name of the task that makes the pages. */
    public String producer() {
        return producer;
    }

    /** Which of the producer's destinations, from 0. */
    public int destination() {
        return destination;
    }

    /** How many pages the reader has received. */
    public long firstPage() {
        return firstPage;
    }

    /** The most that the pages may weigh together; with 0, the answer only tells the size of the next. */
    public long maxBytes() {
        return maxBytes;
    }

    /**
     * Whether the reader can do nothing without a page, as a merge cannot. The producer then works on until it has one,
     * even if the pages of other destinations fill its buffer.
     */
    public boolean isUrgent() {
        return urgent;
    }

    @Override
    public String toString() {
        return "pages from " + firstPage + " of destination " + destination + " of \"" + producer + "\"";
    }
}

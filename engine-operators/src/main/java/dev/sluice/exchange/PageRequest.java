package dev.sluice.exchange;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import java.util.Objects;

/**
 * Asks for a destination's pages from one number on, which acknowledges all those before it.
 *
 * @param producer the name of the task that makes the pages
 * @param destination which of its destinations, from 0
 * @param firstPage how many pages the reader has received
 * @param maxBytes the most that the pages may weigh together; with 0, the answer only tells the size of the next
 * @param urgent whether the reader can do nothing without a page, as a merge cannot. The producer then works on until
 *     it has one, even if the pages of other destinations fill its buffer.
 */
public record PageRequest(String producer, int destination, long firstPage, long maxBytes, boolean urgent) {
    public PageRequest {
        Objects.requireNonNull(producer, "producer");
        if (destination < 0 || firstPage < 0 || maxBytes < 0) {
            throw new SluiceException(INVALID_ARGUMENT, "a page request cannot hold a negative number");
        }
    }
}

package dev.sluice.internal.project;

import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;

import dev.sluice.error.SluiceException;
import java.util.function.LongConsumer;

/**
 * Stops an evaluation that asks for more than its share of memory, before it gets it. The size of a result is not known
 * until it is made, and a function may be the user's, so this watches the pool and not the kernels. One thread.
 */
final class Allowance implements LongConsumer {
    private long allowed = Long.MAX_VALUE;
    private long asked;

    void renew(long bytes) {
        allowed = bytes;
        asked = 0;
    }

    @Override
    public void accept(long bytes) {
        asked += bytes;
        if (isExceeded()) {
            throw new SluiceException(MEMORY_LIMIT, "these rows are evaluated again, fewer at a time");
        }
    }

    /** The sum of all requests since the renewal, a refused one included. */
    long asked() {
        return asked;
    }

    boolean isExceeded() {
        return asked > allowed;
    }
}

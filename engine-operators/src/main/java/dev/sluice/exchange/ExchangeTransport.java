package dev.sluice.exchange;

import dev.sluice.memory.MemoryPool;
import java.util.concurrent.CompletableFuture;

/**
 * Carries requests to some {@link OutputBuffers}, and their answers back. Its methods are called from any thread,
 * drivers' included, and must not wait. A reader has one fetch at a time under way for each destination. The engine
 * never closes a transport.
 */
public interface ExchangeTransport {
    /**
     * Answers when the first page asked for exists, or the data has ended. An answer with nothing in it makes the reader ask
     * again. Throwing, or failing the future, fails the reader; repeating a request is safe, so a transport may retry.
     *
     * @param memory the reader's pool, for pages that the transport makes with {@code Batch.fromArrow}
     * @return the pages, which the reader takes over
     */
    CompletableFuture<Pages> fetch(PageRequest request, MemoryPool memory);

    /**
     * Says that a destination will read no more, and cancels its fetch. The reader does not wait for that fetch, and closes
     * its pages if they still come.
     */
    void release(String producer, int destination);
}

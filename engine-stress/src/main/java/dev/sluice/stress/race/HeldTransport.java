package dev.sluice.stress.race;

import static java.util.Objects.requireNonNull;

import dev.sluice.batch.Batch;
import dev.sluice.exchange.ExchangeTransport;
import dev.sluice.exchange.PageRequest;
import dev.sluice.exchange.Pages;
import dev.sluice.memory.MemoryPool;
import dev.sluice.stress.workload.Row;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A transport with one page, which it holds back until it is told to deliver. Later fetches get no answer. Thread-safe. */
final class HeldTransport implements ExchangeTransport {
    private final CompletableFuture<Pages> answer = new CompletableFuture<>();
    private volatile @Nullable Pages page;
    private volatile boolean released;

    @Override
    public CompletableFuture<Pages> fetch(PageRequest request, MemoryPool memory) {
        if (page != null) {
            return new CompletableFuture<>();
        }
        page = Pages.of(List.of(Batch.ofRows(memory, Row.TYPE, Row.cells(Row.sequence(0, 1)))), 0, false);
        return answer;
    }

    @Override
    public void release(String producer, int destination) {
        released = true;
    }

    void deliver() {
        answer.complete(requireNonNull(page));
    }

    boolean isReleased() {
        return released;
    }
}

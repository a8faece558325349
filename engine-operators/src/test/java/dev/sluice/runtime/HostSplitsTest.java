package dev.sluice.runtime;

import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.runtime.ScriptedTable.endless;
import static dev.sluice.runtime.ScriptedTable.rows;
import static dev.sluice.runtime.ScriptedTable.rowsAfter;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HostSplitsTest {
    @RegisterExtension
    final SteppedEngine engine = new SteppedEngine();

    private final PlanBuilder fed = scan(new ScriptedTable(), "in");

    @Test
    void aSplitThatIsSentAgainIsReadOnceWhateverTheOrderOfIds() {
        Task task = engine.newTask(fed);
        for (long id : new long[] {5, 3, 5, 4, 3, Long.MAX_VALUE, Long.MIN_VALUE, 4, 7, 6, 5, 7, Long.MAX_VALUE}) {
            task.addSplit("in", rows(1), id);
        }
        task.noMoreSplits("in");
        UnreadSplit lateCopy = new UnreadSplit();
        task.addSplit("in", lateCopy, 6);

        assertThat(task.toRows()).hasSize(7);
        assertThat(lateCopy.discards()).isZero();
    }

    @Test
    void splitsThatAreQueuedAtTheEndOrComeAfterItAreDiscardedOnce() {
        UnreadSplit queued = new UnreadSplit();
        UnreadSplit late = new UnreadSplit();
        Task task = engine.newTask(fed);
        task.addSplit("in", rowsAfter(new CompletableFuture<>(), 1));
        task.addSplit("in", queued);
        task.start(1);

        task.close();
        task.addSplit("in", late, 1);
        task.addSplit("in", late, 1);

        assertThat(queued.discards()).isOne();
        assertThat(late.discards()).isOne();
    }

    @Test
    void aDiscardThatThrowsDoesNotKeepTheNextSplitFromBeingTold() {
        UnreadSplit next = new UnreadSplit();
        Task task = engine.newTask(fed);
        task.addSplit("in", new Split() {
            @Override
            public void discard() {
                throw new IllegalStateException("expected by the test");
            }
        });
        task.addSplit("in", next);

        task.cancel();

        assertThat(next.discards()).isOne();
        assertThat(task.completion()).isCompletedWithValue(TaskState.CANCELED);
    }

    @Test
    void aLimitDiscardsTheSplitsThatItMadeNeedless() {
        UnreadSplit queued = new UnreadSplit();
        UnreadSplit late = new UnreadSplit();
        Task task = engine.newTask(fed.limit(2));
        task.addSplit("in", endless());
        task.addSplit("in", queued);
        Results results = task.start(1);
        engine.runUntilIdle();
        task.addSplit("in", late);

        assertThat(List.of(queued.discards(), late.discards())).containsOnly(1);
        assertThat(results.toRows()).hasSize(2);
    }

    @Test
    void aListingThatNoDriverHasSeenYetIsDiscarded() {
        UnreadSplit unread = new UnreadSplit();
        CompletableFuture<List<Split>> listing = new CompletableFuture<>();
        Task task = engine.newTask(scan(new ScriptedTable(() -> () -> listing)));
        task.start(2);
        engine.runUntilIdle();

        listing.complete(List.of(unread));
        task.cancel();

        assertThat(unread.discards()).isOne();
    }

    @Test
    void listedSplitsThatAreNeverReadAreDiscarded() {
        UnreadSplit unread = new UnreadSplit();
        Table table = new ScriptedTable(() -> SplitSource.of(List.of(endless(), unread)));

        assertThat(engine.newTask(scan(table).limit(1)).toRows()).hasSize(1);
        assertThat(unread.discards()).isOne();
    }
}

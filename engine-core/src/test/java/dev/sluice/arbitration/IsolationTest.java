package dev.sluice.arbitration;

import static dev.sluice.arbitration.Hoard.MIB;
import static dev.sluice.arbitration.Hoard.await;
import static dev.sluice.arbitration.Hoard.awaitBlocked;
import static dev.sluice.arbitration.Hoard.spilling;
import static dev.sluice.arbitration.Hoard.stubborn;
import static dev.sluice.arbitration.LimitedEngine.options;
import static dev.sluice.arbitration.LimitedEngine.outcome;
import static dev.sluice.operator.BlockingReason.MEMORY;
import static dev.sluice.task.TaskState.FAILED;
import static dev.sluice.task.TaskState.FINISHED;
import static dev.sluice.task.TaskState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.task.ResourceGroup;
import dev.sluice.task.Task;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What one query or group cannot do to another. */
class IsolationTest {
    private static final ResourceGroup OTHERS = ResourceGroup.builder("others").build();

    @RegisterExtension
    final LimitedEngine engine = new LimitedEngine(Duration.ofDays(1));

    @RegisterExtension
    final LimitedEngine impatient = new LimitedEngine(Duration.ofMillis(200));

    private final CompletableFuture<Void> go = new CompletableFuture<>();

    @Test
    void whatAGroupAsksForCountsAsHeldWhenAQueryMustFail() throws Exception {
        Task modest =
                impatient.startAndPark(stubborn().takes(2).awaits(go), options().group(OTHERS));

        assertThat(outcome(impatient.start(stubborn().reserves(60)))).isEqualTo(FAILED);
        assertThat(modest.state()).isEqualTo(RUNNING);
    }

    @Test
    void nobodyElseSpillsOrIsWaitedForWhenARequestPassesTheLimit() throws Exception {
        Hoard busy = spilling().takes(10).runsUntil(go::isDone);
        engine.start(busy);
        await(() -> busy.mebibytesTaken.get() == 10);

        assertThat(outcome(engine.start(stubborn().reserves(65)))).isEqualTo(FAILED);
        assertThat(busy.mebibytesSpilled).hasValue(0);
    }

    @Test
    void aQueryThatBorrowsItsOwnHeadroomDoesNotGetTheEnginesWithIt() throws Exception {
        Hoard neighbour = spilling().takes(20).awaits(go);
        engine.startAndPark(neighbour, options().group(OTHERS));

        assertThat(outcome(engine.start(stubborn().takes(36), options().memoryLimit(36 * MIB))))
                .isEqualTo(FINISHED);
        assertThat(engine.engine().memory().peakBytes()).isLessThanOrEqualTo(48 * MIB);
    }

    @Test
    void aQueryAloneMayBorrowTheHeadroomOfEveryLimitAboveIt() throws Exception {
        ResourceGroup tenant =
                ResourceGroup.builder("tenant").memoryLimit(62 * MIB).build();

        assertThat(outcome(engine.start(
                        stubborn().takes(60), options().group(tenant).memoryLimit(60 * MIB))))
                .isEqualTo(FINISHED);
    }

    @Test
    void aQueryInTheHeadroomMayFinishThoughAnotherGroupArrives() throws Exception {
        Task large = engine.startAndPark(stubborn().takes(60).awaits(go), options());
        Task newcomer = engine.start(stubborn().takes(1), options().group(OTHERS));
        awaitBlocked(newcomer, MEMORY);

        go.complete(null);

        assertThat(outcome(large)).isEqualTo(FINISHED);
        assertThat(outcome(newcomer)).isEqualTo(FINISHED);
    }

    @Test
    void aGroupCannotKeepAnotherWaitingByEndingSmallQueries() throws Exception {
        Task hog = impatient.startAndPark(stubborn().takes(40).awaits(go), options());
        Task waiting = impatient.start(stubborn().takes(10), options().group(OTHERS));

        await(() -> {
            impatient.start(stubborn()).completion().join();
            return waiting.completion().isDone();
        });

        assertThat(outcome(waiting)).isEqualTo(FINISHED);
        assertThat(outcome(hog)).isEqualTo(FAILED);
    }
}

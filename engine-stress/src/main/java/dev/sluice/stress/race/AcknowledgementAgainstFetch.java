package dev.sluice.stress.race;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.sluice.error.SluiceException;
import dev.sluice.exchange.OutputBuffers;
import dev.sluice.exchange.PageRequest;
import dev.sluice.exchange.Pages;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A page is fetched again while a fetch of the next acknowledges it. The repeat gets the whole page or is refused. */
@JCStressTest
@Outcome(id = "page 0, page 1, FINISHED", expect = ACCEPTABLE, desc = "The repeat came first.")
@Outcome(id = "INVALID_ARGUMENT, page 1, FINISHED", expect = ACCEPTABLE, desc = "The acknowledgement came first.")
@State
public class AcknowledgementAgainstFetch {
    private final OutputBuffers outputs = OutputBuffers.create();
    private final PolledTask sample = PolledTask.producing(
                    PolledTask.behind(CompletableFuture.completedFuture(null)), outputs, "producer")
            .run();
    private CompletableFuture<String> repeat = fetch(0);
    private CompletableFuture<String> next = new CompletableFuture<>();

    @Actor
    public void fetchAgain() {
        repeat = fetch(0);
    }

    @Actor
    public void acknowledge() {
        next = fetch(1);
        sample.run();
    }

    @Arbiter
    public void judge(L_Result result) {
        sample.run();
        String answers = repeat.getNow("no answer") + ", " + next.getNow("no answer");
        outputs.release("producer", 0);
        result.r1 = answers + ", " + sample.outcome();
    }

    /** Names a page by the value of its one row. */
    private CompletableFuture<String> fetch(int page) {
        return outputs.fetch(PageRequest.of("producer", 0, page, Long.MAX_VALUE))
                .handle((answer, error) -> {
                    if (error != null) {
                        return ((SluiceException) error).code().name();
                    }
                    try (Pages pages = answer) {
                        return pages.batches().stream()
                                .map(batch -> "page " + batch.getLong("value", 0))
                                .collect(Collectors.joining(" and "));
                    }
                });
    }
}

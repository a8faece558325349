package dev.sluice.observing;

import static dev.sluice.fixture.Nodes.after;
import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.operator.BlockingReason.SOURCE;
import static dev.sluice.task.DriverState.BLOCKED;
import static dev.sluice.task.DriverState.ENQUEUED;
import static dev.sluice.task.DriverState.ON_THREAD;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.fixture.Nodes;
import dev.sluice.fixture.TestEngine;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.DriverSpan;
import dev.sluice.task.DriverState;
import dev.sluice.task.DriverStats;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StatsTest {
    @RegisterExtension
    final TestEngine engine = new TestEngine();

    private final CompletableFuture<Void> rows = new CompletableFuture<>();

    @Test
    void aTimelineShowsAWaitWhileItLastsAndAddsUpToTheTotals() {
        Task task = engine.stepped(after(rows, SOURCE), TaskOptions.builder().trace(true));
        Results results = task.start(1);
        engine.runUntilIdle();
        assertThat(task.stats().drivers().get(0).timeline())
                .last()
                .satisfies(span -> assertThat(span.reason()).contains(SOURCE));

        rows.complete(null);
        results.toRows();

        DriverStats driver = task.stats().drivers().get(0);
        List<DriverSpan> spans = driver.timeline();
        assertThat(spans).extracting(DriverSpan::state).containsSubsequence(ENQUEUED, ON_THREAD, BLOCKED, ON_THREAD);
        for (DriverState state : DriverState.values()) {
            assertThat(spans.stream()
                            .filter(span -> span.state() == state)
                            .map(DriverSpan::length)
                            .reduce(Duration.ZERO, Duration::plus))
                    .isEqualTo(driver.timeIn(state));
        }
        DriverSpan last = spans.get(spans.size() - 1);
        assertThat(spans.get(0).start()).isGreaterThanOrEqualTo(Duration.ZERO);
        assertThat(last.start().plus(last.length()))
                .isLessThanOrEqualTo(task.stats().wallTime());
    }

    @Test
    void thereIsNoTimelineUnlessItIsAskedFor() {
        Task task = engine.stepped(numbers(3));
        task.toRows();

        assertThat(task.stats().drivers().get(0).timeline()).isEmpty();
    }

    @Test
    void jsonHasTheDocumentedFields() throws IOException {
        Task task = engine.stepped(numbers(3), TaskOptions.builder().trace(true));
        task.toRows();

        JsonNode json = new ObjectMapper().readTree(task.stats().toJson());

        String work = "inputRows inputBatches outputRows outputBatches nanos blockedNanos peakBytes spilledBytes"
                + " driverCount counters";
        assertFields(json, "id label state errorCode wallNanos memoryWaitNanos peakBytes spilledBytes nodes drivers");
        assertFields(json.at("/nodes/1"), "id label sources " + work + " operators");
        assertFields(json.at("/nodes/1/operators/0"), "name " + work);
        assertFields(json.at("/drivers/0"), "name state blockedOn nanosIn nanosBlockedOn timeline");
        assertFields(json.at("/drivers/0/timeline/0"), "state reason startNanos lengthNanos");
        assertThat(json.get("errorCode").isNull()).isTrue();
        assertThat(json.at("/nodes/0/sources")).hasToString("[1]");
        assertThat(json.at("/nodes/1/outputRows").asLong()).isEqualTo(3);
        assertThat(json.at("/drivers/0/nanosIn/ON_THREAD").asLong())
                .isEqualTo(task.stats().drivers().get(0).timeIn(ON_THREAD).toNanos());
    }

    @Test
    void namesStayTextInJson() throws IOException {
        String name = "\"},\\\n\0 é😀";
        PlanNode plan = new Nodes.Custom(name, List.of(), after(rows, SOURCE)::addTo);
        Task task = engine.stepped(plan, TaskOptions.builder().label(name));
        task.start(1);
        task.cancel();

        JsonNode json = new ObjectMapper().readTree(task.stats().toJson());

        assertThat(task.stats().toJson()).hasLineCount(1);
        assertThat(json.get("label").asText()).isEqualTo(name);
        assertThat(json.at("/nodes/1/label").asText()).isEqualTo(name);
        assertThat(json.get("errorCode").asText()).isEqualTo("CANCELED");
    }

    private static void assertFields(JsonNode object, String names) {
        assertThat(object.fieldNames()).toIterable().containsExactly(names.split(" "));
    }
}

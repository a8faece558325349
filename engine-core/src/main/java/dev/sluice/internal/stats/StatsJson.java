package dev.sluice.internal.stats;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.sluice.operator.BlockingReason;
import dev.sluice.task.DriverSpan;
import dev.sluice.task.DriverState;
import dev.sluice.task.DriverStats;
import dev.sluice.task.NodeStats;
import dev.sluice.task.OperatorStats;
import dev.sluice.task.TaskStats;
import dev.sluice.task.WorkStats;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Writes a task's stats in the format that docs/observing.md promises: a field may be added, and none may change. Nodes
 * name their sources by id, so the nesting is the same for any depth of plan.
 */
final class StatsJson {
    private static final JsonFactory FACTORY = new JsonFactory();

    private final JsonGenerator json;

    private interface Fields<T> {
        void write(T value) throws IOException;
    }

    private StatsJson(JsonGenerator json) {
        this.json = json;
    }

    static String of(TaskStats task) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = FACTORY.createGenerator(text)) {
            new StatsJson(json).task(task);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private void task(TaskStats task) throws IOException {
        json.writeStartObject();
        json.writeNumberField("id", task.id());
        json.writeStringField("label", task.label());
        json.writeStringField("state", task.state().name());
        nameOrNull("errorCode", task.errorCode());
        json.writeNumberField("wallNanos", task.wallTime().toNanos());
        json.writeNumberField("memoryWaitNanos", task.memoryWaitTime().toNanos());
        json.writeNumberField("peakBytes", task.peakBytes());
        json.writeNumberField("spilledBytes", task.spilledBytes());
        objects("nodes", task.nodes(), this::node);
        objects("drivers", task.drivers(), this::driver);
        json.writeEndObject();
    }

    private void node(NodeStats node) throws IOException {
        json.writeNumberField("id", node.id());
        json.writeStringField("label", node.label());
        json.writeArrayFieldStart("sources");
        for (NodeStats source : node.sources()) {
            json.writeNumber(source.id());
        }
        json.writeEndArray();
        work(node);
        objects("operators", node.operators(), this::operator);
    }

    private void operator(OperatorStats operator) throws IOException {
        json.writeStringField("name", operator.name());
        work(operator);
    }

    private void work(WorkStats work) throws IOException {
        json.writeNumberField("inputRows", work.inputRows());
        json.writeNumberField("inputBatches", work.inputBatches());
        json.writeNumberField("outputRows", work.outputRows());
        json.writeNumberField("outputBatches", work.outputBatches());
        json.writeNumberField("nanos", work.time().toNanos());
        json.writeNumberField("blockedNanos", work.blockedTime().toNanos());
        json.writeNumberField("peakBytes", work.peakBytes());
        json.writeNumberField("spilledBytes", work.spilledBytes());
        json.writeNumberField("driverCount", work.driverCount());
        json.writeObjectFieldStart("counters");
        for (Map.Entry<String, Long> counter : work.counters().entrySet()) {
            json.writeNumberField(counter.getKey(), counter.getValue());
        }
        json.writeEndObject();
    }

    private void driver(DriverStats driver) throws IOException {
        json.writeStringField("name", driver.name());
        json.writeStringField("state", driver.state().name());
        nameOrNull("blockedOn", driver.blockedOn());
        times("nanosIn", DriverState.values(), driver::timeIn);
        times("nanosBlockedOn", BlockingReason.values(), driver::timeBlockedOn);
        objects("timeline", driver.timeline(), this::span);
    }

    private void span(DriverSpan span) throws IOException {
        json.writeStringField("state", span.state().name());
        nameOrNull("reason", span.reason());
        json.writeNumberField("startNanos", span.start().toNanos());
        json.writeNumberField("lengthNanos", span.length().toNanos());
    }

    private <T> void objects(String field, List<T> values, Fields<T> fields) throws IOException {
        json.writeArrayFieldStart(field);
        for (T value : values) {
            json.writeStartObject();
            fields.write(value);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private <E extends Enum<E>> void times(String field, E[] keys, Function<E, Duration> times) throws IOException {
        json.writeObjectFieldStart(field);
        for (E key : keys) {
            Duration time = times.apply(key);
            if (!time.isZero()) {
                json.writeNumberField(key.name(), time.toNanos());
            }
        }
        json.writeEndObject();
    }

    private void nameOrNull(String field, Optional<? extends Enum<?>> value) throws IOException {
        json.writeStringField(field, value.map(Enum::name).orElse(null));
    }
}

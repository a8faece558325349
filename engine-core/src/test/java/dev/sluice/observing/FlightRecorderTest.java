package dev.sluice.observing;

import static dev.sluice.fixture.Nodes.after;
import static dev.sluice.fixture.Nodes.source;
import static dev.sluice.operator.BlockingReason.SOURCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.fixture.Nodes;
import dev.sluice.fixture.Numbers;
import dev.sluice.fixture.TestEngine;
import dev.sluice.memory.MemoryCharge;
import dev.sluice.operator.OperatorContext;
import dev.sluice.spill.SpillFile;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class FlightRecorderTest {
    @RegisterExtension
    final TestEngine engine = new TestEngine();

    @Test
    void aRecordingHasTasksSlicesWaitsAndSpills(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("engine.jfr");
        Task spiller;
        try (Recording recording = new Recording()) {
            recording.enable("dev.sluice.DriverSlice").withoutThreshold();
            recording.enable("dev.sluice.DriverWait").withoutThreshold();
            recording.start();
            CompletableFuture<Void> rows = new CompletableFuture<>();
            Results results = engine.stepped(
                            after(rows, SOURCE), TaskOptions.builder().label("waiter"))
                    .start(1);
            engine.runUntilIdle();
            rows.complete(null);
            results.toRows();
            TaskOptions limited =
                    TaskOptions.builder().label("spiller").memoryLimit(8 << 20).build();
            spiller = engine.engine().newTask(source(Spiller::new), limited);
            spiller.toRows();
            recording.dump(file);
        }

        List<RecordedEvent> events = RecordingFile.readAllEvents(file);
        assertThat(of(events, "Task", "waiter")).singleElement().satisfies(event -> {
            assertThat(event.getString("state")).isEqualTo("FINISHED");
            assertThat(event.getDuration()).isPositive();
        });
        assertThat(of(events, "DriverSlice", "waiter"))
                .hasSizeGreaterThan(1)
                .allMatch(event -> event.getString("driver").equals("driver 0 into Output of #0 Output"));
        assertThat(of(events, "DriverWait", "waiter")).singleElement().satisfies(event -> {
            assertThat(event.getString("reason")).isEqualTo("SOURCE");
            assertThat(event.getString("operator")).isEqualTo("Reader of #1 Source[test]");
        });
        assertThat(of(events, "Spill", "spiller")).singleElement().satisfies(event -> {
            assertThat(event.getLong("taskId")).isEqualTo(spiller.id());
            assertThat(event.getLong("spilledBytes"))
                    .isPositive()
                    .isEqualTo(spiller.stats().spilledBytes());
        });
    }

    @Test
    void aJvmThatIsNotRecordingLoadsNoEvent() throws Exception {
        assertThat(runInNewJvm("-verbose:class").lines().filter(line -> line.contains(" jdk.jfr.")))
                .singleElement()
                .asString()
                .contains("jdk.jfr.FlightRecorder ");
    }

    @Test
    void aJvmWithoutFlightRecorderRunsAndSpills() throws Exception {
        assertThat(runInNewJvm("--limit-modules=java.se,jdk.unsupported")).contains("FINISHED, spilled: true");
    }

    private static String runInNewJvm(String flag) throws Exception {
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        flag,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        OneQuery.class.getName())
                .redirectErrorStream(true)
                .start();
        String output = new String(java.getInputStream().readAllBytes(), UTF_8);
        assertThat(java.waitFor()).as(output).isZero();
        return output;
    }

    private static List<RecordedEvent> of(List<RecordedEvent> events, String type, String label) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals("dev.sluice." + type))
                .filter(event -> event.getString("taskLabel").equals(label))
                .toList();
    }

    static final class OneQuery {
        public static void main(String[] arguments) {
            try (Engine engine = Engine.create()) {
                Task task = engine.newTask(
                        source(Spiller::new),
                        TaskOptions.builder().memoryLimit(8 << 20).build());
                task.start(1).toRows();
                System.out.println(task.state() + ", spilled: " + (task.stats().spilledBytes() > 0));
            }
        }
    }

    /** Holds half its limit, and asks for as much again before it gives its row. */
    static final class Spiller extends Numbers {
        private static final long BYTES = 4 << 20;

        private volatile MemoryCharge held;

        Spiller(OperatorContext context) {
            super(context, 1);
        }

        @Override
        public void initialize() {
            held = context.memory().charge(BYTES);
        }

        @Override
        public Batch getOutput() {
            return context.reserve(BYTES) ? super.getOutput() : null;
        }

        @Override
        public long spillableBytes() {
            return held == null ? 0 : BYTES;
        }

        @Override
        public boolean spill() {
            try (SpillFile file = context.newSpillFile(Nodes.TYPE)) {
                file.write(Nodes.batch(context.memory(), 1, 2, 3));
            }
            held.close();
            held = null;
            return false;
        }
    }
}

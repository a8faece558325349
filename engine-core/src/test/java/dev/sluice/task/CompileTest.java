package dev.sluice.task;

import static dev.sluice.error.ErrorCode.INVALID_PLAN;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.fixture.Nodes.step;
import static dev.sluice.fixture.Nodes.values;
import static dev.sluice.fixture.TestEngine.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.batch.Batch;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.fixture.Nodes;
import dev.sluice.fixture.Relay;
import dev.sluice.fixture.TestEngine;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CompileTest {
    @RegisterExtension
    final TestEngine engine = new TestEngine();

    private static PlanNode chain(int depth) {
        PlanNode plan = numbers(2);
        for (int i = 1; i < depth; i++) {
            plan = step(plan, context -> new Relay());
        }
        return plan;
    }

    /** Gives the rows of {@code kept}, and has a pipeline that throws away those of {@code dropped}. */
    private static PlanNode beside(PlanNode kept, PlanNode dropped) {
        return new Nodes.Custom("Beside", List.of(kept, dropped), builder -> {
            builder.compile(dropped).end("Drain", context -> new Relay() {
                @Override
                public void addInput(Batch batch) {
                    batch.close();
                }
            });
            return builder.compile(kept).add("Keep", context -> new Relay());
        });
    }

    @Test
    void aPlanAtTheDepthLimitRunsAndPrints() {
        Task task = engine.threaded(chain(1200));

        assertThat(values(task.toRows())).containsExactly(0L, 1L);
        assertThat(task.stats().toString()).contains("#1200 Source[test]");
    }

    @Test
    void aDeeperPlanIsRefused() {
        assertFails(LIMIT_EXCEEDED, engine.threaded(chain(100_000))::next).hasMessageContaining("1200 nodes deep");
    }

    @Test
    void aSmallPlanThatStandsForAHugeTreeIsRefused() {
        PlanNode plan = numbers(1);
        for (int i = 0; i < 60; i++) {
            plan = beside(plan, plan);
        }

        assertFails(LIMIT_EXCEEDED, engine.threaded(plan)::next);
    }

    @Test
    void aNodeThatOccursTwiceGetsTwoIds() {
        PlanNode shared = numbers(2);
        Task task = engine.threaded(beside(shared, shared));

        assertThat(task.toRows()).hasSize(2);
        assertThat(task.stats().nodes().get(1).sources())
                .extracting(NodeStats::id)
                .containsExactly(2, 3);
    }

    @Test
    void theFeedersOfAFinishedNodeStopWhileTheTaskGoesOn() {
        PlanNode fed = beside(numbers(1), Nodes.after(new CompletableFuture<>(), BlockingReason.SOURCE));
        Task task = engine.stepped(step(fed, context -> new Relay() {
            private Blocked forever;

            @Override
            public void noMoreInput() {
                forever = Blocked.of(BlockingReason.OTHER, new CompletableFuture<>());
            }

            @Override
            public Blocked isBlocked() {
                return forever;
            }
        }));
        task.start(1);

        engine.runUntilIdle();

        assertThat(task.state()).isEqualTo(TaskState.RUNNING);
        assertThat(task.stats().blockedDrivers()).isOne();
    }

    @Test
    void sharedStateClosesAfterItsOperatorsAndBeforeThoseDownstream() {
        List<String> closed = new ArrayList<>();
        PlanNode sharing = new Nodes.Custom("Sharing", List.of(), builder -> {
            Pipeline pipeline = builder.compile(numbers(1));
            builder.<AutoCloseable>share(pipeline, node -> () -> closed.add("state"));
            return pipeline.add("Worker", context -> new Relay());
        });
        Task task = engine.stepped(sharing, (operator, method) -> {
            if (method.equals("close")) {
                closed.add(operator);
            }
        });

        task.start(2).toRows();

        assertThat(closed).containsOnlyOnce("state").endsWith("Output");
        assertThat(closed.indexOf("state")).isGreaterThan(closed.lastIndexOf("Worker"));
    }

    @Test
    void aNodeThatFailsToCompileIsNamedAndItsSnapshotIsClosed() {
        AtomicInteger openSnapshots = new AtomicInteger();
        Table table = new Table() {
            @Override
            public RowType rowType() {
                return Nodes.TYPE;
            }

            @Override
            public TableSnapshot snapshot() {
                openSnapshots.incrementAndGet();
                return new TableSnapshot() {
                    @Override
                    public BatchSource open(Split split, ScanContext scan) {
                        return () -> null;
                    }

                    @Override
                    public void close() {
                        openSnapshots.decrementAndGet();
                    }
                };
            }
        };
        PlanNode broken = new Nodes.Custom("Broken", List.of(), builder -> {
            boolean same = builder.snapshot(table).equals(builder.snapshot(table));
            throw new IllegalStateException("one snapshot: " + same);
        });

        assertFails(INVALID_PLAN, engine.threaded(step(broken, context -> new Relay()))::next)
                .hasMessageContainingAll("compiling #2 Broken", "one snapshot: true");
        assertThat(openSnapshots).hasValue(0);
    }

    @Test
    void aPipelineLeftOpenIsRefused() {
        PlanNode careless = new Nodes.Custom("Careless", List.of(), builder -> {
            builder.compile(numbers(1));
            return builder.compile(numbers(1));
        });

        assertFails(INVALID_PLAN, engine.threaded(careless)::next).hasMessageContainingAll("end all", "#1 Careless");
    }
}

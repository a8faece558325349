package dev.sluice.flight;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.INVALID_STATE;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.flight.Wire.NUMBERS;
import static dev.sluice.flight.Wire.await;
import static dev.sluice.flight.Wire.failure;
import static dev.sluice.flight.Wire.flood;
import static dev.sluice.flight.Wire.numbers;
import static dev.sluice.flight.Wire.rows;
import static dev.sluice.task.TaskState.FINISHED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.batch.ArrowSchemas;
import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.exchange.ExchangeTransport;
import dev.sluice.exchange.PageRequest;
import dev.sluice.exchange.Pages;
import dev.sluice.exchange.RemoteSplit;
import dev.sluice.memory.MemoryPool;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FlightExchangeTest {
    @RegisterExtension
    final Wire wire = new Wire();

    private final FlightExchangeServer server = wire.server();
    private final FlightExchangeClient client = wire.client(server);

    @Test
    void everyTypeCrossesAndTheProducerFinishes() {
        wire.batchRows = 1;
        Task producer = wire.produce(
                PlanBuilder.values(EveryType.TYPE, EveryType.rows(3)).partitionedOutput(1));

        assertThat(wire.consumer(client, EveryType.TYPE).toRows())
                .usingRecursiveComparison()
                .isEqualTo(EveryType.rows(3));
        assertThat(producer.completion().join()).isEqualTo(FINISHED);
    }

    @Test
    void selectedAndConstantColumnsCross() {
        PlanBuilder plan = numbers(6)
                .filter(col("n").modulo(3).eq(1))
                .project(col("n"), lit("same").as("s"));
        wire.produce(plan.partitionedOutput(1));

        assertThat(wire.consumer(client, plan.outputType()).toRows())
                .containsExactly(List.of(1L, "same"), List.of(4L, "same"));
    }

    @Test
    void aDictionaryCrosses() {
        RowType type = RowType.of("s", Type.VARCHAR);
        var memory = wire.producers.memory();
        Batch page;
        try (Column names = Column.of(memory, Type.VARCHAR, List.of("a", "b"))) {
            page = Batch.of(type, 3, List.of(Column.dictionary(memory, names, new int[] {1, 0, 1}, null, 3)));
        }
        Task relay = wire.produce(PlanBuilder.exchange(type, "in").partitionedOutput(1));
        relay.addSplit("in", RemoteSplit.of(new OnePage(page), "source", 0));
        relay.noMoreSplits("in");

        assertThat(wire.consumer(client, type).toRows()).containsExactly(List.of("b"), List.of("a"), List.of("b"));
    }

    @Test
    void rowsWithNoColumnsAreCounted() {
        wire.produce(numbers(1234).select().partitionedOutput(1));

        PlanBuilder counting = PlanBuilder.exchange(RowType.EMPTY, "in").aggregate(List.of(), count().as("rows"));
        assertThat(wire.consumer(client, counting).toRows()).containsExactly(List.of(1234L));
    }

    @Test
    void aMergeReadsSeveralDestinationsInOrder() {
        wire.produce(numbers(5000).orderBy(desc("n")).partitionedOutput(3, "n"));
        Task merge = wire.keep(wire.consumers.newTask(
                PlanBuilder.mergeExchange(NUMBERS, "in", desc("n")).build()));
        IntStream.range(0, 3).forEach(destination -> merge.addSplit("in", RemoteSplit.of(client, "p", destination)));
        merge.noMoreSplits("in");

        assertThat(merge.toRows().stream().map(row -> List.<Object>of(4999 - (Long) row.get(0))))
                .isEqualTo(rows(0, 5000));
    }

    @Test
    void aPageLargerThanTheBudgetCrossesUnlessItPassesTheLimit() {
        RowType type = RowType.of("s", Type.VARCHAR);
        String text = "x".repeat(6 << 20);
        wire.produce(PlanBuilder.values(type, List.of(List.of(text))).broadcastOutput(2));
        FlightExchangeClient modest = wire.client(Wire.to(server).maxPageBytes(1 << 20));

        var refused = failure(firstPage(modest, 1, wire.consumers.memory()));

        assertThat(refused.code()).isEqualTo(LIMIT_EXCEEDED);
        assertThat(refused).hasMessageContaining("maxPageBytes");
        modest.release("p", 1);
        assertThat(wire.consumer(client, type).toRows()).containsExactly(List.of(text));
    }

    @Test
    void pagesAreChargedToTheConsumerAndComeAgainUntilAcknowledged() {
        wire.produce(numbers(100).partitionedOutput(1));

        for (int repeat = 0; repeat < 2; repeat++) {
            try (Pages pages = wire.fetch(client, 0).join()) {
                assertThat(pages.batches().get(0).toRows()).isEqualTo(rows(0, 100));
                assertThat(wire.consumers.memory().usedBytes()).isGreaterThanOrEqualTo(800);
            }
        }
        assertThat(wire.fetch(client, 1).join()).usingRecursiveComparison().isEqualTo(Pages.of(List.of(), 0, true));
        assertThat(failure(wire.fetch(client, 0)).code()).isEqualTo(INVALID_ARGUMENT);
    }

    @Test
    void aConsumerWithoutRoomFailsOnlyItsFetch() {
        RowType type = RowType.of("s", Type.VARCHAR);
        wire.produce(PlanBuilder.values(type, List.of(List.of("x".repeat(5 << 20))))
                .partitionedOutput(1));

        try (Engine small = Engine.builder().memoryLimit(4 << 20).build()) {
            assertThat(failure(firstPage(client, 0, small.memory())).code()).isEqualTo(MEMORY_LIMIT);
        }
        assertThat(wire.consumer(client, type).toRows()).hasSize(1);
    }

    @Test
    void aStalledConsumerHoldsItsProducerBackAndOneThatLeavesEndsIt() throws InterruptedException {
        wire.batchRows = 4096;
        Task producer = wire.produce(flood().partitionedOutput(1));
        Task consumer = wire.consumer(client, NUMBERS);

        for (long rows = 0; rows < 3_000_000; ) {
            try (Batch batch = consumer.next()) {
                rows += batch.rowCount();
            }
        }
        await(() -> server.openFetches() == 0 && producer.stats().blockedDrivers() > 0);
        consumer.close();

        assertThat(producer.completion().join()).isEqualTo(FINISHED);
        assertThat(wire.producers.memory().peakBytes()).isLessThan(16 << 20);
        assertThat(wire.consumers.memory().peakBytes()).isLessThan(16 << 20);
    }

    @Test
    void waitingFetchesHoldNoThreadAndReleasesCancelThem() throws InterruptedException {
        int threads = ManagementFactory.getThreadMXBean().getThreadCount();
        List<CompletableFuture<Pages>> fetches = IntStream.range(0, 300)
                .mapToObj(destination -> client.fetch(PageRequest.of("p", destination, 0, 0), wire.consumers.memory()))
                .toList();
        await(() -> server.openFetches() == 300);

        assertThat(ManagementFactory.getThreadMXBean().getThreadCount() - threads)
                .isLessThan(10 + 3 * Runtime.getRuntime().availableProcessors());
        IntStream.range(0, 300).forEach(destination -> client.release("p", destination));
        assertThat(fetches)
                .allSatisfy(fetch -> assertThat(failure(fetch).code()).isEqualTo(INVALID_STATE));
        await(() -> server.openFetches() == 0);
    }

    @Test
    void closingAClientDeliversItsReleases() {
        Task producer = wire.produce(flood().partitionedOutput(1));

        client.release("p", 0);
        client.close();
        server.close();

        assertThat(producer.completion().join()).isEqualTo(FINISHED);
    }

    @Test
    void arrowsOwnClientReadsAnAnswer() throws Exception {
        wire.produce(PlanBuilder.values(EveryType.TYPE, EveryType.rows(3)).partitionedOutput(1));
        Ticket ticket = new Ticket(server.id(), PageRequest.of("p", 0, 0, 1 << 20), 60_000, 1 << 20);
        Location location =
                Location.forGrpcInsecure("127.0.0.1", server.address().getPort());
        List<List<Object>> rows = new ArrayList<>();

        try (BufferAllocator allocator = new RootAllocator();
                FlightClient arrow = FlightClient.builder(allocator, location).build();
                FlightStream stream = arrow.getStream(new org.apache.arrow.flight.Ticket(
                        ticket.toMessage().getTicket().toByteArray()))) {
            assertThat(ArrowSchemas.rowType(stream.getSchema())).isEqualTo(EveryType.TYPE);
            while (stream.next()) {
                try (Batch batch = Batch.fromArrow(wire.consumers.memory(), stream.getRoot())) {
                    rows.addAll(stream.getLatestMetadata() == null ? batch.toRows() : List.of());
                }
            }
        }

        assertThat(rows).usingRecursiveComparison().isEqualTo(EveryType.rows(3));
    }

    /** Asks for its size and then for the page, as an exchange does. */
    private static CompletableFuture<Pages> firstPage(ExchangeTransport transport, int destination, MemoryPool memory) {
        Pages size =
                transport.fetch(PageRequest.of("p", destination, 0, 0), memory).join();
        return transport.fetch(PageRequest.of("p", destination, 0, size.nextPageBytes()), memory);
    }

    private record OnePage(Batch page) implements ExchangeTransport {
        @Override
        public CompletableFuture<Pages> fetch(PageRequest request, MemoryPool memory) {
            return CompletableFuture.completedFuture(Pages.of(List.of(page), 0, true));
        }

        @Override
        public void release(String producer, int destination) {}
    }
}

package dev.sluice.flight;

import static dev.sluice.dsl.Expressions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.exchange.ExchangeTransport;
import dev.sluice.exchange.OutputBuffers;
import dev.sluice.exchange.PageRequest;
import dev.sluice.exchange.Pages;
import dev.sluice.exchange.RemoteSplit;
import dev.sluice.plan.PlanFragment;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Two engines for one test, and what it makes between them. Afterwards it closes all, and checks that nothing is left. */
final class Wire implements AfterEachCallback {
    static final RowType NUMBERS = RowType.of("n", Type.BIGINT);

    final Engine producers = Engine.builder().threads(2).build();
    final Engine consumers = Engine.builder().threads(2).build();
    final OutputBuffers buffers = OutputBuffers.create();
    int batchRows = 100;

    private final ArrayDeque<AutoCloseable> opened = new ArrayDeque<>();
    private final List<FlightExchangeClient> clients = new ArrayList<>();

    static List<List<Object>> rows(long from, long end) {
        return LongStream.range(from, end).mapToObj(List::<Object>of).toList();
    }

    static PlanBuilder numbers(int count) {
        return PlanBuilder.values(NUMBERS, rows(0, count));
    }

    /** A hundred million rows, which no test reads to their end. */
    static PlanBuilder flood() {
        return numbers(10_000)
                .crossJoin(numbers(10_000).project(col("n").as("m")))
                .project(col("n").plus(col("m")).as("n"));
    }

    /** For what another thread brings about and no future tells of. The test's timeout interrupts it. */
    static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            Thread.onSpinWait();
        }
    }

    static SluiceException failure(CompletableFuture<Pages> fetch) {
        Throwable error = catchThrowable(fetch::get);
        assertThat(error).hasCauseInstanceOf(SluiceException.class);
        return (SluiceException) error.getCause();
    }

    static SluiceException failure(Task task) {
        SluiceException error = catchThrowableOfType(SluiceException.class, task::toRows);
        assertThat(error).as("the task's error").isNotNull();
        return error;
    }

    <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    FlightExchangeServer server() {
        return server(settings -> settings);
    }

    FlightExchangeServer server(UnaryOperator<FlightExchangeServer.Builder> settings) {
        return keep(settings.apply(FlightExchangeServer.builder(buffers)).start());
    }

    FlightExchangeClient client(FlightExchangeServer server) {
        return client(to(server));
    }

    static FlightExchangeClient.Builder to(FlightExchangeServer server) {
        return to(server.address(), server.id());
    }

    /** Neither a wait nor an attempt of this client ends by itself during a test, however slow the machine. */
    static FlightExchangeClient.Builder to(InetSocketAddress address, UUID server) {
        return FlightExchangeClient.builder(address, server).timeout(Duration.ofHours(1));
    }

    /** Its waits and attempts are short, but it never gives up, since its clock stands still. */
    FlightExchangeClient restlessClient(FlightExchangeClient.Builder settings) {
        return client(settings.timeout(Duration.ofSeconds(1)).clock(() -> 0));
    }

    FlightExchangeClient client(FlightExchangeClient.Builder settings) {
        FlightExchangeClient client = keep(settings.build());
        clients.add(client);
        return client;
    }

    /** The task "p", not yet started. */
    Task newProducer(PlanBuilder plan) {
        TaskOptions options = TaskOptions.builder().batchRows(batchRows).build();
        return keep(buffers.newTask(producers, "p", PlanFragment.of(plan.build()), options));
    }

    Task produce(PlanBuilder plan) {
        Task task = newProducer(plan);
        task.start(1);
        return task;
    }

    /** A task that reads destination 0 of "p". */
    Task consumer(ExchangeTransport transport, RowType type) {
        return consumer(transport, PlanBuilder.exchange(type, "in"));
    }

    Task consumer(ExchangeTransport transport, PlanBuilder plan) {
        Task task = keep(consumers.newTask(plan.build()));
        task.addSplit("in", RemoteSplit.of(transport, "p", 0));
        task.noMoreSplits("in");
        return task;
    }

    CompletableFuture<Pages> fetch(ExchangeTransport transport, long firstPage) {
        return transport.fetch(PageRequest.of("p", 0, firstPage, 1 << 20), consumers.memory());
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
        buffers.close();
        assertThat(clients)
                .allSatisfy(client -> assertThat(client.allocatedBytes()).isZero());
        assertThat(producers.memory().usedBytes()).as("the producers' bytes").isZero();
        assertThat(consumers.memory().usedBytes()).as("the consumers' bytes").isZero();
        producers.close();
        consumers.close();
    }
}

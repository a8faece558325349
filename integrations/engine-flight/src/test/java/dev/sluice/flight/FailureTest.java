package dev.sluice.flight;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.error.ErrorCode.ABORTED;
import static dev.sluice.error.ErrorCode.EXCHANGE_FAILED;
import static dev.sluice.error.ErrorCode.INVALID_CAST;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;
import static dev.sluice.flight.Wire.NUMBERS;
import static dev.sluice.flight.Wire.await;
import static dev.sluice.flight.Wire.failure;
import static dev.sluice.flight.Wire.numbers;
import static dev.sluice.flight.Wire.rows;
import static dev.sluice.task.TaskState.RUNNING;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.exchange.Pages;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.impl.FlightServiceGrpc.FlightServiceImplBase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FailureTest {
    @RegisterExtension
    final Wire wire = new Wire();

    private final FlightExchangeServer server = wire.server();

    @Test
    void aProducersErrorArrivesWithItsCodeAndKeepsItsDataOutOfSafeMessages() {
        wire.produce(PlanBuilder.values(RowType.of("s", Type.VARCHAR), List.of(List.of("private")))
                .project(col("s").cast(Type.BIGINT).as("n"))
                .partitionedOutput(1));

        SluiceException error = failure(wire.consumer(wire.client(server), NUMBERS));

        SluiceException cause = (SluiceException) error.getCause();
        assertThat(error.code()).isEqualTo(EXCHANGE_FAILED);
        assertThat(cause.code()).isEqualTo(INVALID_CAST);
        assertThat(error)
                .hasMessageContainingAll("private", ":" + server.address().getPort());
        assertThat(error.safeMessage() + cause.safeMessage()).doesNotContain("private");
    }

    @Test
    void aWaitingFetchHearsOfAnAbortHoweverLongItsCause() throws InterruptedException {
        Task producer = wire.newProducer(numbers(1).partitionedOutput(1));
        CompletableFuture<Pages> fetch = wire.fetch(wire.client(server), 0);
        await(() -> server.openFetches() == 1);

        producer.abort(new IOException("disk lost " + "\u20AC".repeat(100_000)));

        assertThat(failure(fetch)).hasMessageContaining("IOException: disk lost");
        assertThat(((SluiceException) failure(fetch).getCause()).code()).isEqualTo(ABORTED);
    }

    @Test
    void aProducerMayTakeLongerThanTheTimeout() {
        Task producer = wire.newProducer(numbers(10).partitionedOutput(1));
        FlightExchangeClient client = wire.restlessClient(Wire.to(server));

        for (int quarter = 0; quarter < 5; quarter++) {
            assertThat(wire.fetch(client, 0).join())
                    .usingRecursiveComparison()
                    .isEqualTo(Pages.of(List.of(), 0, false));
        }
        producer.start(1);

        assertThat(wire.consumer(client, NUMBERS).toRows()).isEqualTo(rows(0, 10));
    }

    @Test
    void aServerThatIsGoneFailsItsConsumers() throws InterruptedException {
        AtomicLong minutes = new AtomicLong();
        FlightExchangeClient client =
                wire.client(Wire.to(server).clock(() -> MINUTES.toNanos(minutes.incrementAndGet())));
        CompletableFuture<Pages> fetch = wire.fetch(client, 0);
        await(() -> server.openFetches() == 1);

        server.close();

        assertThat(failure(fetch)).hasMessageContaining("is gone").hasRootCauseInstanceOf(ConnectException.class);
        assertThat(minutes).as("minutes of trying, out of an hour").hasValueBetween(6, 59);
        assertThat(server.openFetches()).isZero();
    }

    @Test
    void aFetchThatMeetsAClosingServerKeepsNoPage() throws Exception {
        Task producer = wire.produce(numbers(10).partitionedOutput(1));
        wire.fetch(wire.buffers, 0).get().close();
        Threads ended = new Threads("ended", 1);
        ended.finish();
        CountDownLatch asked = new CountDownLatch(1);
        Server closing = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(new FlightServiceImplBase() {
                    @Override
                    public void doGet(Flight.Ticket ticket, StreamObserver<Flight.FlightData> out) {
                        try {
                            new ExchangeService(server.id(), wire.buffers, ended).doGet(ticket, out);
                        } finally {
                            asked.countDown();
                        }
                    }
                })
                .build()
                .start();
        wire.keep(closing::shutdownNow);

        var unused = wire.fetch(
                wire.client(
                        Wire.to((InetSocketAddress) closing.getListenSockets().get(0), server.id())),
                0);
        asked.await();
        producer.close();

        assertThat(wire.producers.memory().usedBytes()).isZero();
    }

    @Test
    void aSilentSocketFailsItsConsumers() throws IOException {
        ServerSocket silent = wire.keep(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
        FlightExchangeClient client = wire.client(
                FlightExchangeClient.builder((InetSocketAddress) silent.getLocalSocketAddress(), UUID.randomUUID())
                        .timeout(Duration.ofMillis(200)));

        SluiceException error = failure(wire.consumer(client, NUMBERS));

        assertThat(error.code()).isEqualTo(EXCHANGE_FAILED);
        assertThat(error).hasMessageContainingAll("gave no answer", "DEADLINE_EXCEEDED");
    }

    @Test
    void aNewServerOnTheSamePortIsNeitherReadNorReleased() {
        FlightExchangeClient old = wire.client(server);
        server.close();
        FlightExchangeServer restarted = wire.server(settings -> settings.address(server.address()));
        wire.produce(numbers(10).partitionedOutput(1));

        assertThat(failure(wire.consumer(old, NUMBERS))).hasMessageContaining("restarted");
        old.close();

        assertThat(wire.consumer(wire.client(restarted), NUMBERS).toRows()).isEqualTo(rows(0, 10));
    }

    @Test
    void thePortIsFreeWhenCloseReturns() {
        FlightExchangeServer last = server;
        for (int restart = 0; restart < 300; restart++) {
            last.close();
            last = wire.server(settings -> settings.address(server.address()));
        }

        assertThat(last.address()).isEqualTo(server.address());
    }

    @Test
    void aConsumerThatVanishesLeavesNoFetchAndItsProducerWaits() throws InterruptedException {
        Task producer = wire.newProducer(numbers(10).partitionedOutput(1));
        FlightExchangeClient client = wire.client(server);
        CompletableFuture<Pages> fetch = wire.fetch(client, 0);
        await(() -> server.openFetches() == 1);

        client.close();

        await(() -> server.openFetches() == 0);
        assertThat(failure(fetch).code()).isEqualTo(USE_AFTER_CLOSE);
        assertThatThrownBy(() -> wire.fetch(client, 0)).hasMessageContaining("USE_AFTER_CLOSE");
        producer.start(1);
        await(() -> producer.stats().blockedDrivers() == 1);
        assertThat(producer.state()).isEqualTo(RUNNING);
    }

    @Test
    void aPortThatIsTakenIsNamed() {
        assertThatThrownBy(() -> wire.server(settings -> settings.address(server.address())))
                .hasMessageContainingAll(
                        "could not listen", ":" + server.address().getPort());
    }
}

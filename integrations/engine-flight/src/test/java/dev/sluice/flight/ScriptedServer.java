package dev.sluice.flight;

import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.impl.Flight.FlightData;
import org.apache.arrow.flight.impl.FlightServiceGrpc;

/** A Flight server that answers each fetch as it was told to, right or wrong, and then repeats its last answer. */
final class ScriptedServer extends FlightServiceGrpc.FlightServiceImplBase implements AutoCloseable {
    final List<Ticket> tickets = new CopyOnWriteArrayList<>();

    private final Queue<Consumer<StreamObserver<FlightData>>> script = new ConcurrentLinkedQueue<>();
    private final Server server;
    private Consumer<StreamObserver<FlightData>> latest;

    ScriptedServer() throws IOException {
        server = NettyServerBuilder.forAddress(address(0), InsecureServerCredentials.create())
                .addService(this)
                .build()
                .start();
    }

    FlightExchangeClient.Builder client() {
        return Wire.to(address(server.getPort()), UUID.randomUUID());
    }

    void answer(FlightData... messages) {
        answer(StreamObserver::onCompleted, messages);
    }

    void answer(Consumer<StreamObserver<FlightData>> end, FlightData... messages) {
        script.add(out -> {
            List.of(messages).forEach(out::onNext);
            end.accept(out);
        });
    }

    @Override
    public synchronized void doGet(Flight.Ticket ticket, StreamObserver<FlightData> out) {
        tickets.add(Ticket.parse(ticket));
        latest = script.isEmpty() ? latest : script.remove();
        latest.accept(out);
    }

    @Override
    public void doAction(Flight.Action action, StreamObserver<Flight.Result> out) {
        out.onCompleted();
    }

    @Override
    public void close() {
        server.shutdownNow();
    }

    private static InetSocketAddress address(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }
}

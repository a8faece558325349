package dev.sluice.flight;

import java.util.concurrent.CompletableFuture;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.impl.FlightServiceGrpc;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The client's side of one release. Its failure costs the consumer no row, so it is only logged. */
final class Release extends RetriedCall<Flight.Action, Flight.Result> {
    private static final Logger LOG = LoggerFactory.getLogger(FlightExchangeClient.class);

    final CompletableFuture<Void> done = new CompletableFuture<>();

    private final Target target;

    Release(Link link, Target target) {
        super(link, FlightServiceGrpc.getDoActionMethod());
        this.target = target;
    }

    @Override
    Flight.Action request(boolean repeated) {
        return Flight.Action.newBuilder()
                .setType(Target.RELEASE_ACTION)
                .setBody(target.toBytes())
                .build();
    }

    @Override
    void receive(Flight.Result result) {
        PageDecoder.require(false, "a release has no result");
    }

    @Override
    boolean salvage() {
        return false;
    }

    @Override
    void succeeded() {
        done.complete(null);
    }

    @Override
    void failed(Throwable error) {
        LOG.warn(
                "Could not release destination {} of \"{}\": {}",
                target.destination(),
                target.producer(),
                error.getMessage());
        done.complete(null);
    }
}

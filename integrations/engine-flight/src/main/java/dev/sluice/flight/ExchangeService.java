package dev.sluice.flight;

import static dev.sluice.error.ErrorCode.EXCHANGE_FAILED;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.exchange.OutputBuffers;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.impl.FlightServiceGrpc;

/** Output buffers as a Flight service: {@code DoGet} fetches, {@code DoAction} releases, and nothing else is there. */
final class ExchangeService extends FlightServiceGrpc.FlightServiceImplBase {
    private final UUID id;
    private final OutputBuffers buffers;
    private final Threads threads;
    private final Set<Answer> answers = ConcurrentHashMap.newKeySet();

    ExchangeService(UUID id, OutputBuffers buffers, Threads threads) {
        this.id = id;
        this.buffers = buffers;
        this.threads = threads;
    }

    @Override
    public void doGet(Flight.Ticket message, StreamObserver<Flight.FlightData> out) {
        try {
            Ticket ticket = Ticket.parse(message);
            checkIsThisServer(ticket.server());
            Answer answer = new Answer(
                    ticket,
                    buffers.fetch(ticket.request()),
                    (ServerCallStreamObserver<Flight.FlightData>) out,
                    answers::remove);
            answers.add(answer);
            answer.start(threads);
        } catch (SluiceException e) {
            out.onError(RemoteErrors.toStatus(e));
        }
    }

    @Override
    public void doAction(Flight.Action action, StreamObserver<Flight.Result> out) {
        try {
            if (!action.getType().equals(Target.RELEASE_ACTION)) {
                throw new SluiceException(INVALID_ARGUMENT, "the only action is " + Target.RELEASE_ACTION);
            }
            Target target = Target.parse(action.getBody());
            checkIsThisServer(target.server());
            buffers.release(target.producer(), target.destination());
            out.onCompleted();
        } catch (SluiceException e) {
            out.onError(RemoteErrors.toStatus(e));
        }
    }

    int openFetches() {
        return answers.size();
    }

    void abandonFetches() {
        answers.forEach(Answer::abandon);
    }

    private void checkIsThisServer(UUID wanted) {
        if (!wanted.equals(id)) {
            throw new SluiceException(
                    EXCHANGE_FAILED,
                    "the server " + wanted + " is not at this address. If it was restarted, its tasks are lost.");
        }
    }
}

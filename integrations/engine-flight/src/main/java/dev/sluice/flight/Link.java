package dev.sluice.flight;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What all the calls of a client share.
 *
 * @param name the server, for messages
 * @param thread the one thread that runs the calls' callbacks and timers
 * @param clock the nanoseconds by which a call is given up. Each attempt's own deadline is in real time.
 */
record Link(
        String name,
        ManagedChannel channel,
        Threads thread,
        @Nullable BearerToken token,
        Duration timeout,
        LongSupplier clock) {

    /** Starts a call with one request, and asks for its first response. */
    <Q, R> ClientCall<Q, R> call(
            MethodDescriptor<Q, R> method, Q request, long limitNanos, ClientCall.Listener<R> listener) {
        if (channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
            // gRPC would fail calls without dialling until its own back-off ends, which is a second at least.
            reconnect();
        }
        Metadata headers = new Metadata();
        if (token != null) {
            token.addTo(headers);
        }
        ClientCall<Q, R> call = channel.newCall(method, CallOptions.DEFAULT.withDeadlineAfter(limitNanos, NANOSECONDS));
        call.start(listener, headers);
        call.sendMessage(request);
        call.halfClose();
        call.request(1);
        return call;
    }

    /** Gives later calls a new connection. Those under way keep theirs. */
    void reconnect() {
        channel.enterIdle();
    }
}

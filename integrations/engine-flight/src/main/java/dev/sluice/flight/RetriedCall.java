package dev.sluice.flight;

import static dev.sluice.error.ErrorCode.EXCHANGE_FAILED;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sluice.error.SluiceException;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.net.ConnectException;
import java.security.cert.CertificateException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request that is safe to repeat, and is repeated until it is answered, is refused, or runs out of time. It ends in one
 * call of {@link #succeeded} or {@link #failed}. Confined to its link's thread.
 *
 * <p>An attempt has half of the timeout, so that a connection that has gone silent leaves time to try another. A server
 * was listening when its id was given out, so a port that refuses connections gets only a tenth.
 */
abstract class RetriedCall<Q, R> extends ClientCall.Listener<R> {
    private static final long FIRST_PAUSE_NANOS = MILLISECONDS.toNanos(10);
    private static final long LONGEST_PAUSE_NANOS = MILLISECONDS.toNanos(500);

    private final Link link;
    private final MethodDescriptor<Q, R> method;
    private final long timeoutNanos;
    private final long startedAt;

    private @Nullable ClientCall<Q, R> call;
    private @Nullable Status lastFailure;
    private long pauseNanos = FIRST_PAUSE_NANOS;
    private long refusedSince;
    private boolean ended;

    RetriedCall(Link link, MethodDescriptor<Q, R> method) {
        this.link = link;
        this.method = method;
        this.timeoutNanos = link.timeout().toNanos();
        this.startedAt = link.clock().getAsLong();
    }

    abstract Q request(boolean repeated);

    /** Throwing fails the call. */
    abstract void receive(R response);

    /** Told that an attempt was cut short. Returns whether what it received will do for an answer. */
    abstract boolean salvage();

    /** Throwing fails the call. */
    abstract void succeeded();

    abstract void failed(Throwable error);

    final void attempt() {
        if (!ended) {
            long limit = Math.min(
                    timeoutNanos / 2, startedAt + timeoutNanos - link.clock().getAsLong());
            guarded(() -> call = link.call(method, request(lastFailure != null), limit, this));
        }
    }

    final void abort(Throwable error) {
        if (!ended) {
            ended = true;
            if (call != null) {
                call.cancel("the client gave up", null);
            }
            failed(error);
        }
    }

    @Override
    public final void onMessage(R response) {
        ClientCall<Q, R> current = call;
        if (!ended && current != null) {
            guarded(() -> {
                receive(response);
                current.request(1);
            });
        }
    }

    @Override
    public final void onClose(Status status, Metadata trailers) {
        call = null;
        if (!ended) {
            guarded(() -> conclude(status, trailers));
        }
    }

    private void conclude(Status status, Metadata trailers) {
        SluiceException refusal = RemoteErrors.fromTrailers(trailers);
        if (refusal != null) {
            throw refusal.in(link.name());
        }
        if (!status.isOk() && !mayPass(status)) {
            throw new SluiceException(EXCHANGE_FAILED, "a call to " + link.name() + " failed", causeOf(status));
        }
        if (isSilence(status)) {
            link.reconnect();
        }
        if (status.isOk() || salvage()) {
            succeeded();
            ended = true;
        } else {
            retry(status);
        }
    }

    private void retry(Status status) {
        long now = link.clock().getAsLong();
        if (lastFailure == null || !isRefused(lastFailure)) {
            refusedSince = now;
        }
        long left = startedAt + timeoutNanos - now;
        if (isRefused(status)) {
            left = Math.min(left, refusedSince + timeoutNanos / 10 - now);
        }
        if (left <= 0) {
            // The last attempt may have had no time to learn anything.
            Status cause = isSilence(status) && lastFailure != null ? lastFailure : status;
            throw new SluiceException(
                    EXCHANGE_FAILED,
                    link.name() + (isRefused(cause) ? " is gone" : " gave no answer") + " after "
                            + NANOSECONDS.toMillis(now - startedAt) + " ms of trying",
                    causeOf(cause));
        }
        lastFailure = status;
        long pause = ThreadLocalRandom.current().nextLong(pauseNanos / 2, pauseNanos);
        pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS);
        var unused = link.thread().schedule(this::attempt, Math.min(pause, left), NANOSECONDS);
    }

    private void guarded(Runnable step) {
        try {
            step.run();
        } catch (SluiceException e) {
            abort(e);
        } catch (RuntimeException | OutOfMemoryError e) {
            abort(new SluiceException(EXCHANGE_FAILED, "could not read the answer of " + link.name(), e));
        }
    }

    /** A broken connection shows as any of these, depending on where in a frame it broke. */
    private static boolean mayPass(Status status) {
        return switch (status.getCode()) {
            case UNAVAILABLE, DEADLINE_EXCEEDED, CANCELLED, INTERNAL, UNKNOWN ->
                !hasCause(status, CertificateException.class::isInstance);
            default -> false;
        };
    }

    private static boolean isSilence(Status status) {
        return status.getCode() == Status.Code.DEADLINE_EXCEEDED;
    }

    private static boolean isRefused(Status status) {
        // Netty's own subclasses include one for a connection that timed out.
        return hasCause(status, cause -> cause.getClass() == ConnectException.class);
    }

    private static boolean hasCause(Status status, Predicate<Throwable> test) {
        return Stream.iterate(status.getCause(), cause -> cause != null, Throwable::getCause)
                .anyMatch(test);
    }

    /** The description of a status that has a cause says no more than "io exception". */
    private static Throwable causeOf(Status status) {
        return status.getCause() != null ? status.getCause() : status.asException();
    }
}

package dev.sluice.flight;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.error.SluiceException;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.security.MessageDigest;

/** A shared secret. A client puts it on each call, and a server ends each call without it before reading the request. */
final class BearerToken implements ServerInterceptor {
    private static final Metadata.Key<String> AUTHORIZATION =
            Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

    private final String header;

    BearerToken(String token) {
        if (!token.matches("[!-~]{16,4096}")) {
            throw new SluiceException(
                    INVALID_ARGUMENT, "a token is 16 to 4096 printable ASCII characters, with no spaces");
        }
        this.header = "Bearer " + token;
    }

    void addTo(Metadata headers) {
        headers.put(AUTHORIZATION, header);
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        String given = headers.get(AUTHORIZATION);
        // The time that this takes depends only on the length of its first argument.
        if (given != null && MessageDigest.isEqual(given.getBytes(US_ASCII), header.getBytes(US_ASCII))) {
            return next.startCall(call, headers);
        }
        call.close(Status.UNAUTHENTICATED.withDescription("the token is missing or wrong"), new Metadata());
        return new ServerCall.Listener<>() {};
    }
}

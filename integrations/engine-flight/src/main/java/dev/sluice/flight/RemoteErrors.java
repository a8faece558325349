package dev.sluice.flight;

import static dev.sluice.error.ErrorCode.EXCHANGE_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Carries an error in a call's trailers: the code and safe message of it and of its first causes, and apart from those
 * whatever else the last of them says, so that data values stay out of safe messages on the other side too.
 */
final class RemoteErrors {
    static final int MAX_TRAILER_BYTES = 64 << 10;

    private static final int MAX_CAUSES = 8;
    private static final int MAX_CHARACTERS = 1000;
    private static final String SEPARATOR = ": ";
    private static final Metadata.Key<byte[]> DATA = key("data");

    private RemoteErrors() {}

    static StatusRuntimeException toStatus(Throwable failure) {
        SluiceException error = failure instanceof SluiceException coded
                ? coded
                : new SluiceException(EXCHANGE_FAILED, "the server failed", failure);
        Status status = Status.FAILED_PRECONDITION.withDescription(shortened(error.safeMessage()));
        Metadata trailers = new Metadata();
        trailers.put(key(0), bytes(error.safeMessage()));
        for (int depth = 1; depth < MAX_CAUSES && error.getCause() instanceof SluiceException cause; depth++) {
            error = cause;
            trailers.put(key(depth), bytes(error.safeMessage()));
        }
        String data = data(error);
        if (!data.isEmpty()) {
            trailers.put(DATA, bytes(data));
        }
        return status.asRuntimeException(trailers);
    }

    /** Null if the call did not end by {@link #toStatus}. */
    static @Nullable SluiceException fromTrailers(Metadata trailers) {
        SluiceException error = null;
        for (int depth = MAX_CAUSES - 1; depth >= 0; depth--) {
            byte[] link = trailers.get(key(depth));
            if (link != null) {
                error = parse(new String(link, UTF_8), error, error == null ? trailers.get(DATA) : null);
            }
        }
        return error;
    }

    private static SluiceException parse(String text, @Nullable SluiceException cause, byte @Nullable [] data) {
        // A later release may send a code that this one lacks.
        ErrorCode code = Arrays.stream(ErrorCode.values())
                .filter(known -> text.startsWith(known + SEPARATOR))
                .findFirst()
                .orElse(EXCHANGE_FAILED);
        String message = text.replaceFirst("^" + code + SEPARATOR, "");
        return data == null
                ? new SluiceException(code, message, cause)
                : SluiceException.withData(code, message, new String(data, UTF_8));
    }

    /** A full message is the safe one with a separator and the data put in somewhere. */
    private static String data(SluiceException error) {
        String safe = error.safeMessage();
        String full = Objects.requireNonNull(error.getMessage());
        int start = Arrays.mismatch(safe.toCharArray(), full.toCharArray());
        return start < 0 ? "" : full.substring(start + SEPARATOR.length(), start + full.length() - safe.length());
    }

    private static byte[] bytes(String text) {
        return shortened(text).getBytes(UTF_8);
    }

    private static String shortened(String text) {
        return text.length() <= MAX_CHARACTERS ? text : text.substring(0, MAX_CHARACTERS) + "...";
    }

    private static Metadata.Key<byte[]> key(Object part) {
        return Metadata.Key.of("sluice-error-" + part + "-bin", Metadata.BINARY_BYTE_MARSHALLER);
    }
}

package dev.sluice.internal.check;

import static dev.sluice.error.ErrorCode.INTERNAL_ERROR;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.concurrent.CompletionException;

/** Gives a code and a place to whatever an extension throws. */
public final class Failures {
    private Failures() {}

    /** An error of the engine's own keeps its code; any other becomes the cause of one with {@code code}. */
    public static SluiceException at(String place, ErrorCode code, Throwable thrown) {
        Throwable cause =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        return cause instanceof SluiceException coded
                ? coded.in(place)
                : new SluiceException(code, place + " failed", cause);
    }

    /** For what is thrown where every failure of an extension has already been given its place. */
    public static SluiceException coded(Throwable thrown) {
        return thrown instanceof SluiceException coded
                ? coded
                : new SluiceException(INTERNAL_ERROR, "the engine failed", thrown);
    }
}

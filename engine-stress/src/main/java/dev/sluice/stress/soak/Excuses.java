package dev.sluice.stress.soak;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The errors that a trial has given its tasks a reason for. A reason is noted before it is given, so an error without one
 * is the engine's own. Thread-safe.
 */
final class Excuses {
    private final Set<ErrorCode> codes = ConcurrentHashMap.newKeySet();
    private final RuntimeException injected = new IllegalStateException("injected");

    void allow(ErrorCode code) {
        codes.add(code);
    }

    /** A failure that excuses only the errors that it causes, so that it cannot hide another with the same code. */
    RuntimeException injected() {
        return injected;
    }

    /** Whether there is a reason for this error, and for each that came after it. */
    boolean cover(Throwable error) {
        return explain(error) && Stream.of(error.getSuppressed()).allMatch(this::cover);
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean explain(@Nullable Throwable error) {
        return error != null
                && (error == injected
                        || (error instanceof SluiceException coded && codes.contains(coded.code()))
                        || explain(error.getCause()));
    }

    @Override
    public String toString() {
        return new TreeSet<>(codes).toString();
    }
}

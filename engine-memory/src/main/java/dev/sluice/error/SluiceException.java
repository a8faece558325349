package dev.sluice.error;

import org.jspecify.annotations.Nullable;

/**
 * The one exception that the engine throws. Its message starts with its code, then says what happened and, where there
 * is one, the way out. One instance may reach several threads, so do not change it.
 */
public final class SluiceException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ErrorCode code;
    private final String detail;
    private final String safeDetail;

    /** An error whose message holds no data values. */
    public SluiceException(ErrorCode code, String message) {
        this(code, message, message, null);
    }

    /** An error whose message holds no data values, though that of its cause may. */
    public SluiceException(ErrorCode code, String message, @Nullable Throwable cause) {
        this(code, cause == null ? message : message + ": " + cause, message, cause);
    }

    private SluiceException(ErrorCode code, String detail, String safeDetail, @Nullable Throwable cause) {
        super(code + ": " + detail, cause);
        this.code = code;
        this.detail = detail;
        this.safeDetail = safeDetail;
    }

    /** An error that shows the offending data after its message, and leaves it out of {@link #safeMessage}. */
    public static SluiceException withData(ErrorCode code, String message, String data) {
        return new SluiceException(code, message + ": " + data, message, null);
    }

    /** The same error, with the place where it happened added to its message. */
    public SluiceException in(String place) {
        String suffix = " (in " + place + ")";
        SluiceException located = new SluiceException(code, detail + suffix, safeDetail + suffix, getCause());
        located.setStackTrace(getStackTrace());
        for (Throwable suppressed : getSuppressed()) {
            located.addSuppressed(suppressed);
        }
        return located;
    }

    /** What went wrong, for a program to switch on. */
    public ErrorCode code() {
        return code;
    }

    /** The category of its {@link #code}. */
    public ErrorCategory category() {
        return code.category();
    }

    /** The message without values from tables or parameters, for logs. */
    public String safeMessage() {
        return code + ": " + safeDetail;
    }
}

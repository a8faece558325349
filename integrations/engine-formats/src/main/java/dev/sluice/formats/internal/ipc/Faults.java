package dev.sluice.formats.internal.ipc;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.error.ErrorCode.MALFORMED_VECTOR;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_TYPE;

import dev.sluice.error.SluiceException;

/** The errors of a file that cannot be read. */
final class Faults {
    private Faults() {}

    static SluiceException malformed(String fault) {
        return new SluiceException(MALFORMED_FILE, fault);
    }

    /** Refuses a size that the file has room for, but that is too large to take in at once. */
    static int checkLimit(String what, long bytes, long limit) {
        if (bytes > limit) {
            throw new SluiceException(
                    LIMIT_EXCEEDED, what + " has " + bytes + " bytes, and at most " + limit + " can be read");
        }
        return (int) bytes;
    }

    /** Whatever reading threw, as a coded error that names the place. */
    static SluiceException in(String place, RuntimeException thrown) {
        if (!(thrown instanceof SluiceException coded)) {
            return new SluiceException(MALFORMED_FILE, "the Arrow data cannot be decoded", thrown).in(place);
        }
        if (coded.code() != MALFORMED_VECTOR) {
            return coded.in(place);
        }
        String fault = coded.safeMessage().substring((MALFORMED_VECTOR + ": ").length());
        // A duration, timestamp or date that the engine's type is too narrow for is no fault of the file's.
        boolean valid = fault.contains("is outside the range of");
        return new SluiceException(valid ? UNSUPPORTED_TYPE : MALFORMED_FILE, fault).in(place);
    }
}

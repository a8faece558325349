package dev.sluice.sql.internal.translate;

import static dev.sluice.error.ErrorCode.UNSUPPORTED_SQL;

import dev.sluice.error.SluiceException;

/** The error for valid SQL that the engine cannot run. */
final class Refusal {
    private Refusal() {}

    static SluiceException of(String construct) {
        return new SluiceException(UNSUPPORTED_SQL, construct + " is not supported");
    }

    static void when(boolean present, String construct) {
        if (present) {
            throw of(construct);
        }
    }
}

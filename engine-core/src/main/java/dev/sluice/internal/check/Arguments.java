package dev.sluice.internal.check;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;

/** Refuses numbers that a setting does not take, with {@code INVALID_ARGUMENT}. */
public final class Arguments {
    private Arguments() {}

    public static long positive(String name, long value) {
        if (value < 1) {
            throw new SluiceException(INVALID_ARGUMENT, name + " must be positive, not " + value);
        }
        return value;
    }

    public static long notNegative(String name, long value) {
        if (value < 0) {
            throw new SluiceException(INVALID_ARGUMENT, name + " must not be negative, but is " + value);
        }
        return value;
    }

    public static int upTo(String name, int value, int max) {
        if (value < 1 || value > max) {
            throw new SluiceException(INVALID_ARGUMENT, name + " must be from 1 to " + max + ", not " + value);
        }
        return value;
    }
}

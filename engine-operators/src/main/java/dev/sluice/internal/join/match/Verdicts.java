package dev.sluice.internal.join.match;

import org.jspecify.annotations.Nullable;

/** What a row has met among some of the other side's rows. Over all of them, it is the greatest of those. */
public final class Verdicts {
    public static final byte NO_MATCH = 0;

    /** No match, but a null kept a null-aware key from being compared. */
    public static final byte UNKNOWN = 1;

    public static final byte MATCH = 2;

    private Verdicts() {}

    /** Adds what one more search has found. */
    public static void raise(byte[] verdicts, boolean[] found, boolean @Nullable [] unknown) {
        for (int row = 0; row < verdicts.length; row++) {
            byte verdict = found[row] ? MATCH : unknown != null && unknown[row] ? UNKNOWN : NO_MATCH;
            verdicts[row] = (byte) Math.max(verdicts[row], verdict);
        }
    }

    static boolean[] equalTo(byte verdict, byte[] verdicts) {
        boolean[] equal = new boolean[verdicts.length];
        for (int row = 0; row < equal.length; row++) {
            equal[row] = verdicts[row] == verdict;
        }
        return equal;
    }
}

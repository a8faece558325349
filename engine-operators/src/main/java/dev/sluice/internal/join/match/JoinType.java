package dev.sluice.internal.join.match;

import java.util.Locale;

/** Which rows a join gives. The probe side is the left one. */
public enum JoinType {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    SEMI,
    ANTI,
    MARK,
    RIGHT_SEMI,
    RIGHT_ANTI;

    /** Whether it gives a row for each pair that matches. */
    public boolean givesPairs() {
        return this == INNER || this == LEFT || this == RIGHT || this == FULL;
    }

    public boolean givesProbeColumns() {
        return this != RIGHT_SEMI && this != RIGHT_ANTI;
    }

    public boolean givesBuildColumns() {
        return givesPairs() || !givesProbeColumns();
    }

    public boolean givesUnmatchedProbeRows() {
        return this == LEFT || this == FULL || this == ANTI || this == MARK;
    }

    public boolean givesUnmatchedBuildRows() {
        return this == RIGHT || this == FULL || this == RIGHT_ANTI;
    }

    /** Whether some of its output depends on which build rows have met a match in all of the probe side. */
    public boolean tracksBuildRows() {
        return givesUnmatchedBuildRows() || this == RIGHT_SEMI;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}

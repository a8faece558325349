package dev.sluice.internal.join.match;

import dev.sluice.internal.vector.Layout;
import dev.sluice.type.Type;

/** A probe column and a build column that must be equal. Their types have the same layout and scale. */
public record JoinKey(String probe, Type probeType, String build, Type buildType, Nulls nulls) {
    /** What a null on either side means. */
    public enum Nulls {
        /** It matches nothing. */
        DISTINCT,
        /** It matches a null. */
        EQUAL,
        /** It may be any value, as for {@code IN}. */
        UNKNOWN
    }

    public boolean hasOneType() {
        return probeType.equals(buildType);
    }

    /** Whether either column can stand in for the other. Equal values may differ, as 0.0 and -0.0 do. */
    boolean isInterchangeable() {
        Layout layout = Layout.of(probeType);
        return hasOneType() && (layout == Layout.LONG || layout == Layout.WIDE_DECIMAL || layout == Layout.BYTES);
    }

    @Override
    public String toString() {
        return switch (nulls) {
            case DISTINCT -> probe + " = " + build;
            case EQUAL -> probe + " IS NOT DISTINCT FROM " + build;
            case UNKNOWN -> probe + " IN " + build;
        };
    }
}

package dev.sluice.internal.join;

import dev.sluice.internal.vector.Layout;
import dev.sluice.type.Type;

/** A probe column and a build column that must be equal. Their types have the same layout and scale. */
record JoinKey(String probe, Type probeType, String build, Type buildType) {
    boolean hasOneType() {
        return probeType.equals(buildType);
    }

    /** Whether either column can stand in for the other. Equal values may differ, as 0.0 and -0.0 do. */
    boolean isInterchangeable() {
        Layout layout = Layout.of(probeType);
        return hasOneType() && (layout == Layout.LONG || layout == Layout.WIDE_DECIMAL || layout == Layout.BYTES);
    }
}

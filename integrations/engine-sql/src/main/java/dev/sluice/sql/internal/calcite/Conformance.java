package dev.sluice.sql.internal.calcite;

import org.apache.calcite.sql.validate.SqlAbstractConformance;

/** The parts of SQL that Calcite leaves to a dialect, as PostgreSQL has them. */
final class Conformance extends SqlAbstractConformance {
    static final Conformance INSTANCE = new Conformance();

    private Conformance() {}

    @Override
    public boolean isGroupByAlias() {
        return true;
    }

    @Override
    public boolean isGroupByOrdinal() {
        return true;
    }

    @Override
    public boolean isBangEqualAllowed() {
        return true;
    }

    @Override
    public boolean isPercentRemainderAllowed() {
        return true;
    }

    @Override
    public boolean isOffsetLimitAllowed() {
        return true;
    }

    @Override
    public boolean allowExplicitRowValueConstructor() {
        return true;
    }
}

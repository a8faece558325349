package dev.sluice.internal.join.match;

import dev.sluice.internal.evaluate.Term;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a join's operators find each column. Of the build side they store the keys, and then the columns that the
 * residual and the output read. Immutable: nobody writes to the arrays.
 */
public final class JoinColumns {
    /** A column, as a channel of the probe's input or of the stored rows. */
    record Origin(boolean stored, int channel) {
        /** The column that a mark join adds. */
        static final Origin MARK = new Origin(false, -1);
    }

    /** Columns taken from both sides. */
    record Projection(RowType type, List<Origin> origins) {}

    public final JoinType type;
    public final List<JoinKey> keys;
    public final RowType probeType;
    public final int[] probeKeyChannels;
    public final RowType storedType;
    public final int[] storedKeyChannels;

    /** The channel of the build's input that each stored column comes from. */
    public final int[] buildChannels;

    final @Nullable Term residual;
    final Projection residualInput;
    final Projection output;

    /** A name that both sides have means the probe's column, except in the output of a join that gives none of those. */
    public JoinColumns(
            JoinType type,
            RowType probeType,
            RowType buildType,
            List<JoinKey> keys,
            @Nullable Term residual,
            RowType outputType) {
        this.type = type;
        this.keys = keys;
        this.probeType = probeType;
        this.residual = residual;
        Set<String> tested = new LinkedHashSet<>();
        if (residual != null) {
            residual.addColumnsTo(tested);
        }
        Set<String> stored = new LinkedHashSet<>();
        keys.forEach(key -> stored.add(key.build()));
        tested.stream().filter(name -> !probeType.contains(name)).forEach(stored::add);
        outputType.names().stream().filter(this::isOutputFromBuild).forEach(stored::add);
        this.storedType = buildType.select(List.copyOf(stored));
        this.buildChannels = stored.stream().mapToInt(buildType::indexOf).toArray();
        this.probeKeyChannels =
                keys.stream().mapToInt(key -> probeType.indexOf(key.probe())).toArray();
        this.storedKeyChannels =
                keys.stream().mapToInt(key -> storedType.indexOf(key.build())).toArray();
        List<Type> testedTypes = tested.stream()
                .map(name -> (probeType.contains(name) ? probeType : buildType).type(name))
                .toList();
        this.residualInput = new Projection(
                RowType.of(List.copyOf(tested), testedTypes),
                tested.stream().map(this::originOf).toList());
        this.output = new Projection(
                outputType, outputType.names().stream().map(this::outputOrigin).toList());
    }

    private JoinColumns(JoinType type, JoinColumns other) {
        this.type = type;
        this.keys = other.keys;
        this.probeType = other.probeType;
        this.probeKeyChannels = other.probeKeyChannels;
        this.storedType = other.storedType;
        this.storedKeyChannels = other.storedKeyChannels;
        this.buildChannels = other.buildChannels;
        this.residual = other.residual;
        this.residualInput = other.residualInput;
        this.output = other.output;
    }

    /** The same columns, for a left or full join that leaves its unmatched probe rows to be given later. */
    public JoinColumns withoutOuterProbeRows() {
        return switch (type) {
            case LEFT -> new JoinColumns(JoinType.INNER, this);
            case FULL -> new JoinColumns(JoinType.RIGHT, this);
            default -> this;
        };
    }

    public boolean hasResidual() {
        return residual != null;
    }

    /** Whether the last key is a null-aware one. */
    public boolean isNullAware() {
        return !keys.isEmpty() && keys.get(keys.size() - 1).nulls() == JoinKey.Nulls.UNKNOWN;
    }

    private boolean isOutputFromBuild(String column) {
        return type.givesBuildColumns() && !(type.givesProbeColumns() && probeType.contains(column));
    }

    private Origin originOf(String column) {
        return probeType.contains(column)
                ? new Origin(false, probeType.indexOf(column))
                : new Origin(true, storedType.indexOf(column));
    }

    private Origin outputOrigin(String column) {
        if (!isOutputFromBuild(column)) {
            return probeType.contains(column) ? originOf(column) : Origin.MARK;
        }
        for (JoinKey key : keys) {
            if (type == JoinType.INNER && key.build().equals(column) && key.isInterchangeable()) {
                return originOf(key.probe());
            }
        }
        return new Origin(true, storedType.indexOf(column));
    }
}

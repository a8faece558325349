package dev.sluice.internal.join;

import dev.sluice.type.RowType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Where a join's operators find each column. The table stores the build keys and then the build columns that the output
 * cannot take from the probe side. Immutable: nobody writes to the arrays.
 */
final class JoinColumns {
    /** An output column, as a channel of the probe's input or of the stored rows. */
    record Origin(boolean stored, int channel) {}

    final List<JoinKey> keys;
    final RowType outputType;
    final List<Origin> origins;
    final int[] probeKeyChannels;
    final RowType storedType;
    final int[] storedKeyChannels;

    /** The channel of the build's input that each stored column comes from. */
    final int[] buildChannels;

    JoinColumns(RowType probeType, RowType buildType, List<JoinKey> keys, RowType outputType) {
        this.keys = keys;
        this.outputType = outputType;
        Set<String> stored = new LinkedHashSet<>();
        keys.forEach(key -> stored.add(key.build()));
        outputType.names().stream().filter(name -> !probeType.contains(name)).forEach(stored::add);
        this.storedType = buildType.select(List.copyOf(stored));
        this.buildChannels = stored.stream().mapToInt(buildType::indexOf).toArray();
        this.probeKeyChannels =
                keys.stream().mapToInt(key -> probeType.indexOf(key.probe())).toArray();
        this.storedKeyChannels =
                keys.stream().mapToInt(key -> storedType.indexOf(key.build())).toArray();
        this.origins = outputType.names().stream()
                .map(name -> originOf(name, probeType))
                .toList();
    }

    private Origin originOf(String column, RowType probeType) {
        if (probeType.contains(column)) {
            return new Origin(false, probeType.indexOf(column));
        }
        for (JoinKey key : keys) {
            if (key.build().equals(column) && key.isInterchangeable()) {
                return new Origin(false, probeType.indexOf(key.probe()));
            }
        }
        return new Origin(true, storedType.indexOf(column));
    }
}

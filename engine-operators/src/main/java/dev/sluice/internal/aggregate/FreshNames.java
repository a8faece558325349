package dev.sluice.internal.aggregate;

import dev.sluice.expression.Aggregate;
import dev.sluice.type.RowType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Names the columns that a rewrite adds to a plan, so that they meet no other and still read well. One thread. */
public final class FreshNames {
    private final Set<String> taken;

    /** Avoids the columns of a source, and those that some aggregates will make. */
    public FreshNames(RowType source, List<Aggregate> aggregates) {
        this.taken = new HashSet<>(source.names());
        aggregates.forEach(aggregate -> taken.add(aggregate.name()));
    }

    public String like(String stem) {
        String name = stem;
        for (int number = 2; !taken.add(name); number++) {
            name = stem + number;
        }
        return name;
    }
}

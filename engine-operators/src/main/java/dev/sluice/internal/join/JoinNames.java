package dev.sluice.internal.join;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.expression.Syntax;
import dev.sluice.internal.function.Binder;
import dev.sluice.internal.join.match.JoinKey;
import dev.sluice.internal.join.match.JoinType;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Decides what the names of a join's two sides mean. Both may have a name as long as nothing has to choose between them,
 * or if it is one key: then it means the probe's column.
 */
final class JoinNames {
    private final RowType probe;
    private final RowType build;
    private final JoinSpec spec;
    private final Set<String> sharedKeys = new HashSet<>();

    JoinNames(RowType probe, RowType build, JoinSpec spec) {
        this.probe = probe;
        this.build = build;
        this.spec = spec;
        for (JoinSpec.Key key : spec.keys()) {
            if (key.probe().equals(key.build()) && key.nulls() != JoinKey.Nulls.UNKNOWN) {
                sharedKeys.add(key.probe());
            }
        }
    }

    RowType outputType() {
        JoinType type = spec.type();
        if (spec.mark() != null) {
            return probe.and(spec.mark(), Type.BOOLEAN);
        }
        if (!type.givesPairs()) {
            return type.givesProbeColumns() ? probe : build;
        }
        // The probe's key cannot stand for both in a row that has no probe side.
        requireUnambiguous(build.names(), type.givesUnmatchedBuildRows() ? Set.of() : sharedKeys, "gives");
        return allColumns();
    }

    Term bind(Syntax residual) {
        Term condition = Binder.bindCondition(residual, allColumns());
        Set<String> read = new LinkedHashSet<>();
        condition.addColumnsTo(read);
        requireUnambiguous(List.copyOf(read), sharedKeys, "has a condition on");
        return condition;
    }

    private RowType allColumns() {
        return probe.and(build.select(
                build.names().stream().filter(name -> !probe.contains(name)).toList()));
    }

    private void requireUnambiguous(List<String> names, Set<String> allowed, String use) {
        for (String name : names) {
            if (probe.contains(name) && build.contains(name) && !allowed.contains(name)) {
                throw new SluiceException(
                        ErrorCode.DUPLICATE_COLUMN,
                        "the " + spec.type() + " join " + use + " \"" + name
                                + "\", which both its sides have. Rename one.");
            }
        }
    }
}

package dev.sluice.internal.join;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.Expression;
import dev.sluice.internal.join.match.JoinKey;
import dev.sluice.internal.project.ProjectNode;
import dev.sluice.internal.vector.Layout;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a join's keys can be compared. Where two numbers are not held alike, it gives their sides extra columns
 * that are, and which the join does not pass on.
 */
final class KeyCasts {
    private final Side probe;
    private final Side build;
    private final Set<String> takenNames = new HashSet<>();

    KeyCasts(PlanNode probe, PlanNode build, @Nullable String mark) {
        this.probe = new Side(probe);
        this.build = new Side(build);
        takenNames.addAll(probe.outputType().names());
        takenNames.addAll(build.outputType().names());
        if (mark != null) {
            takenNames.add(mark);
        }
    }

    /** The columns to compare in place of these two. */
    JoinKey pair(JoinSpec.Key key) {
        String probeKey = key.probe();
        String buildKey = key.build();
        Type probeType = probe.node.outputType().type(probeKey);
        Type buildType = build.node.outputType().type(buildKey);
        if (probeType.equals(buildType) || (probeType.isNumeric() && heldAlike(probeType, buildType))) {
            return new JoinKey(probeKey, probeType, buildKey, buildType, key.nulls());
        }
        if (!probeType.isNumeric() || !buildType.isNumeric()) {
            throw new SluiceException(
                    ErrorCode.TYPE_MISMATCH,
                    "cannot join \"" + probeKey + "\", which is " + probeType + ", with \"" + buildKey + "\", which is "
                            + buildType + ". Cast one of them.");
        }
        Type common = commonType(probeType, buildType);
        boolean castProbe = !heldAlike(probeType, common);
        boolean castBuild = !heldAlike(buildType, common);
        return new JoinKey(
                castProbe ? addCast(probe, probeKey, common) : probeKey,
                castProbe ? common : probeType,
                castBuild ? addCast(build, buildKey, common) : buildKey,
                castBuild ? common : buildType,
                key.nulls());
    }

    PlanNode probe() {
        return probe.withCasts();
    }

    PlanNode build() {
        return build.withCasts();
    }

    private String addCast(Side side, String column, Type type) {
        String name = column + "::" + type;
        while (!takenNames.add(name)) {
            name += "'";
        }
        side.casts.add(Expression.column(column).cast(type).as(name));
        return name;
    }

    private static boolean heldAlike(Type number, Type other) {
        return other.isNumeric() && Layout.of(number) == Layout.of(other) && number.scale() == other.scale();
    }

    private static Type commonType(Type left, Type right) {
        if (left.isFloatingPoint() || right.isFloatingPoint()) {
            return Type.DOUBLE;
        }
        int scale = Math.max(left.scale(), right.scale());
        int wholeDigits = Math.max(wholeDigits(left), wholeDigits(right));
        return Type.decimal(Math.min(Type.MAX_PRECISION, wholeDigits + scale), scale);
    }

    private static int wholeDigits(Type exact) {
        return switch (exact.kind()) {
            case TINYINT -> 3;
            case SMALLINT -> 5;
            case INTEGER -> 10;
            case BIGINT -> 19;
            default -> exact.precision() - exact.scale();
        };
    }

    private static final class Side {
        final PlanNode node;
        final List<Expression> casts = new ArrayList<>();

        Side(PlanNode node) {
            this.node = node;
        }

        PlanNode withCasts() {
            if (casts.isEmpty()) {
                return node;
            }
            Stream<Expression> columns = node.outputType().names().stream().map(Expression::column);
            return ProjectNode.of(node, Stream.concat(columns, casts.stream()).toList());
        }
    }
}

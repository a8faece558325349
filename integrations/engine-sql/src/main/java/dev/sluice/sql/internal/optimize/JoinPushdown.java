package dev.sluice.sql.internal.optimize;

import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relation.Join;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Shares out the conditions of a join, and those above it, among its inputs and itself. */
final class JoinPushdown {
    private final Set<Symbol> ofLeft;
    private final Set<Symbol> ofRight;
    private final List<Scalar> left = new ArrayList<>();
    private final List<Scalar> right = new ArrayList<>();
    private final List<Scalar> own = new ArrayList<>();
    private final List<Scalar> above = new ArrayList<>();

    private JoinPushdown(Join join) {
        this.ofLeft = new HashSet<>(join.left().outputs());
        this.ofRight = new HashSet<>(join.right().outputs());
    }

    static Relation push(Join original, List<Scalar> conditions) {
        Join join = narrow(original, conditions);
        JoinPushdown shares = new JoinPushdown(join);
        shares.share(join.kind(), Conditions.normalize(Scalars.and(join.conditions())), conditions);
        Relation left = FilterPushdown.push(join.left(), shares.left);
        Relation right = FilterPushdown.push(join.right(), shares.right);
        return Relations.filter(
                new Join(join.kind(), left, right, shares.own, join.unknown(), join.mark(), false), shares.above);
    }

    /** An outer join need not make the rows that a condition above it rejects for their nulls. */
    private static Join narrow(Join join, List<Scalar> conditions) {
        if (join.kind() != Join.Kind.LEFT && join.kind() != Join.Kind.FULL) {
            return join;
        }
        boolean keepsLeft = !rejectsNulls(conditions, join.right());
        boolean keepsRight = join.kind() == Join.Kind.FULL && !rejectsNulls(conditions, join.left());
        if (keepsRight) {
            return keepsLeft ? join : new Join(Join.Kind.LEFT, join.right(), join.left(), join.conditions());
        }
        return new Join(keepsLeft ? Join.Kind.LEFT : Join.Kind.INNER, join.left(), join.right(), join.conditions());
    }

    private static boolean rejectsNulls(List<Scalar> conditions, Relation side) {
        Set<Symbol> nulls = new HashSet<>(side.outputs());
        return conditions.stream().anyMatch(condition -> Movement.rejectsNulls(condition, nulls));
    }

    private void share(Join.Kind kind, List<Scalar> on, List<Scalar> after) {
        boolean inner = kind == Join.Kind.INNER;
        for (Scalar condition : inner ? withImplied(Relations.concat(on, after)) : on) {
            if ((inner || kind == Join.Kind.SEMI) && isOf(condition, ofLeft)) {
                left.add(condition);
            } else if (kind != Join.Kind.FULL && isOf(condition, ofRight)) {
                right.add(condition);
            } else if (inner
                    && (!Scalars.isDeterministic(condition) || (!above.isEmpty() && !Movement.isFree(condition)))) {
                above.add(condition);
            } else {
                own.add(condition);
            }
        }
        for (Scalar condition : inner ? List.<Scalar>of() : after) {
            (kind != Join.Kind.FULL && isOf(condition, ofLeft) ? left : above).add(condition);
        }
        if (!inner && kind != Join.Kind.FULL) {
            // A right row can match only a left row that is kept, and so only if its keys pass the same tests.
            withImplied(Relations.concat(own, left)).stream()
                    .filter(condition -> Conditions.testedColumn(condition) != null && isOf(condition, ofRight))
                    .forEach(right::add);
        }
    }

    private static boolean isOf(Scalar condition, Set<Symbol> side) {
        return side.containsAll(Scalars.symbols(condition)) && Movement.isFree(condition);
    }

    /** Adds {@code b = 5} to {@code a = b AND a = 5}, and likewise for any test against constants. */
    private static List<Scalar> withImplied(List<Scalar> conditions) {
        EqualColumns equal = new EqualColumns(conditions);
        List<Scalar> all = new ArrayList<>(conditions);
        Set<Scalar> known = new HashSet<>(conditions);
        for (Scalar condition : conditions) {
            Symbol tested = Conditions.testedColumn(condition);
            for (Symbol other : tested == null ? List.<Symbol>of() : equal.of(tested)) {
                Scalar implied = Scalars.substitute(condition, Map.of(tested, other.reference()));
                if (known.add(implied)) {
                    all.add(implied);
                }
            }
        }
        return all;
    }
}

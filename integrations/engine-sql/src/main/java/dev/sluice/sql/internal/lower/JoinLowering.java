package dev.sluice.sql.internal.lower;

import static dev.sluice.error.ErrorCode.INTERNAL_ERROR;

import dev.sluice.dsl.Join;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.internal.algebra.EngineTypes;
import dev.sluice.sql.internal.algebra.JoinKey;
import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.sql.internal.algebra.Symbols;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Builds one join: finds its keys among its conditions, and gives each side a column for each. */
final class JoinLowering {
    private final Relation.Join join;
    private final Symbols symbols;
    private final Map<Symbol, Scalar> leftColumns = new LinkedHashMap<>();
    private final Map<Symbol, Scalar> rightColumns = new LinkedHashMap<>();

    /** The columns of a key, in the join's own order. */
    private record Columns(String probe, String build) {}

    private JoinLowering(Relation.Join join, Symbols symbols) {
        this.join = join;
        this.symbols = symbols;
    }

    static PlanBuilder lower(Relation.Join join, PlanBuilder left, PlanBuilder right, Symbols symbols) {
        return new JoinLowering(join, symbols).lower(left, right);
    }

    private PlanBuilder lower(PlanBuilder left, PlanBuilder right) {
        Set<Symbol> ofLeft = new HashSet<>(join.left().outputs());
        List<UnaryOperator<Join>> clauses = new ArrayList<>();
        List<Scalar> residual = new ArrayList<>();
        for (Scalar condition : join.conditions()) {
            JoinKey key = JoinKey.of(condition, ofLeft::contains);
            if (key == null) {
                residual.add(condition);
            } else {
                Columns on = columns(guarded(key.left(), residual), guarded(key.right(), residual));
                clauses.add(each ->
                        key.nullsMatch() ? each.onNullEqual(on.probe(), on.build()) : each.on(on.probe(), on.build()));
            }
        }
        Scalar unknown = join.unknown();
        if (unknown != null) {
            Columns on = columns(
                    guarded(unknown.arguments().get(0), residual),
                    guarded(unknown.arguments().get(1), residual));
            clauses.add(each -> each.onNullAware(on.probe(), on.build()));
        }
        if (!residual.isEmpty()) {
            clauses.add(each -> each.where(Lowering.SPELLING.of(Scalars.and(residual))));
        }
        PlanBuilder keyedLeft = Lowering.extend(left, leftColumns);
        PlanBuilder keyedRight = Lowering.extend(right, rightColumns);
        Join described = join.buildsLeft() ? building(keyedLeft) : probing(keyedRight);
        for (UnaryOperator<Join> clause : clauses) {
            described = clause.apply(described);
        }
        return (join.buildsLeft() ? keyedRight : keyedLeft).join(described);
    }

    /** A key is computed before the join, so earlier conditions on its side alone must go with it, as in {@code b <> 0 AND x = a / b}. */
    private Scalar guarded(Scalar key, List<Scalar> earlier) {
        if (key.arguments().isEmpty() || Scalars.symbols(key).isEmpty()) {
            return key;
        }
        Set<Symbol> ofLeft = new HashSet<>(join.left().outputs());
        Set<Symbol> side = ofLeft.containsAll(Scalars.symbols(key))
                ? ofLeft
                : new HashSet<>(join.right().outputs());
        List<Scalar> guards = earlier.stream()
                .filter(condition -> side.containsAll(Scalars.symbols(condition)) && Scalars.isDeterministic(condition))
                .toList();
        return guards.isEmpty() ? key : Scalars.call("case", Scalars.and(guards), key);
    }

    private Join probing(PlanBuilder right) {
        return switch (join.kind()) {
            case INNER -> Join.inner(right);
            case LEFT -> Join.left(right);
            case FULL -> Join.full(right);
            case SEMI -> Join.semi(right);
            case ANTI -> Join.anti(right);
            case MARK -> Join.mark(right, Objects.requireNonNull(join.mark()).name());
        };
    }

    private Join building(PlanBuilder left) {
        return switch (join.kind()) {
            case INNER -> Join.inner(left);
            case LEFT -> Join.right(left);
            case FULL -> Join.full(left);
            case SEMI -> Join.rightSemi(left);
            case ANTI -> Join.rightAnti(left);
            case MARK ->
                throw new SluiceException(INTERNAL_ERROR, "a mark join cannot build on the rows that it marks");
        };
    }

    /** A join widens numbers itself, and keeps its filters where it can, so only other keys are cast here. */
    private Columns columns(Scalar left, Scalar right) {
        boolean comparable = left.type().equals(right.type())
                || (left.type().isNumeric() && right.type().isNumeric());
        Type common = comparable ? null : EngineTypes.common(List.of(left.type(), right.type()));
        String leftName = column(common == null ? left : Scalars.cast(left, common), leftColumns);
        String rightName = column(common == null ? right : Scalars.cast(right, common), rightColumns);
        return join.buildsLeft() ? new Columns(rightName, leftName) : new Columns(leftName, rightName);
    }

    private String column(Scalar value, Map<Symbol, Scalar> added) {
        if (value instanceof Scalar.Reference reference) {
            return reference.symbol().name();
        }
        Symbol key = symbols.next("key", value.type());
        added.put(key, value);
        return key.name();
    }
}

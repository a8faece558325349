package dev.sluice.sql.internal.optimize;

import dev.sluice.sql.internal.algebra.Query;
import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relation.Join;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.type.Type;
import java.util.HashSet;
import java.util.Set;

/** Finds each stretch of joins in a query, innermost first, and has it put in order. One thread. */
final class JoinPlanner {
    private static final int BYTES_OF_A_STRING = 24;

    private final Estimator estimator = new Estimator();

    /** The columns that are read after their scan's own filter, and so take room in a join. */
    private final Set<Symbol> carried = new HashSet<>();

    JoinPlanner(Query query) {
        carried.addAll(query.columns());
        noteColumns(query.relation());
    }

    Relation plan(Relation relation) {
        if (relation instanceof Join join && !JoinGraph.takesIn(join)) {
            return planAlone(join);
        }
        if (!JoinGraph.takesIn(relation)) {
            return Relations.mapInputs(relation, this::plan);
        }
        JoinGraph graph = JoinGraph.of(relation, this::leaf);
        JoinSizes sizes = new JoinSizes(graph);
        JoinTree tree = JoinSearch.best(graph, sizes);
        Relation ordered = graph.toRelation(tree);
        estimator.note(ordered, new Estimate(tree.rows(), graph::column));
        return ordered;
    }

    /** A join that must stay as it is written has only its build side to choose. */
    private Relation planAlone(Join join) {
        JoinGraph.Input left = leaf(join.left());
        JoinGraph.Input right = leaf(join.right());
        boolean buildsLeft = JoinTree.canBuildLeft(join)
                && left.estimate().rows() < right.estimate().rows();
        Relation planned = new Join(
                join.kind(),
                left.relation(),
                right.relation(),
                join.conditions(),
                join.unknown(),
                join.mark(),
                buildsLeft);
        Estimate.Spread unknown = Estimate.Spread.unknown(
                left.estimate().rows() + right.estimate().rows());
        estimator.note(planned, new Estimate(unknown.tableRows(), symbol -> unknown));
        return planned;
    }

    private JoinGraph.Input leaf(Relation relation) {
        Relation planned = plan(relation);
        int width = 0;
        for (Symbol column : planned.outputs()) {
            boolean isLong = column.type().equals(Type.VARCHAR) || column.type().equals(Type.BINARY);
            width += !carried.contains(column) ? 0 : isLong ? BYTES_OF_A_STRING : Long.BYTES;
        }
        return new JoinGraph.Input(planned, estimator.of(planned), width);
    }

    private void noteColumns(Relation relation) {
        if (relation instanceof Relation.Filter filter && filter.input() instanceof Relation.Scan) {
            return;
        }
        Relations.scalars(relation).forEach(scalar -> carried.addAll(Scalars.symbols(scalar)));
        if (relation instanceof Relation.Group group) {
            carried.addAll(group.keys());
        } else if (relation instanceof Relation.SetOperation operation) {
            operation.columns().forEach(carried::addAll);
        }
        relation.inputs().forEach(this::noteColumns);
    }
}

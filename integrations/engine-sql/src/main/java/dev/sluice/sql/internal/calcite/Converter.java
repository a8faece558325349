package dev.sluice.sql.internal.calcite;

import com.google.common.collect.ImmutableList;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Has Calcite turn a validated query into a RelNode, with everything that would simplify it turned off. */
final class Converter {
    private static final SqlToRelConverter.Config CONFIG = SqlToRelConverter.config()
            .withExpand(false)
            .withDecorrelationEnabled(false)
            .withTrimUnusedFields(false)
            .withRemoveSortInSubQuery(false)
            .withAddJsonTypeOperatorEnabled(false)
            .withRelBuilderConfigTransform(builder -> builder.withSimplify(false)
                    .withSimplifyLimit(false)
                    .withSimplifyValues(false)
                    .withBloat(-1)
                    .withPushJoinCondition(false)
                    .withPruneInputOfAggregate(false)
                    .withAggregateUnique(true));

    private Converter() {}

    static RelRoot convert(SqlNode query, Validator validator, CalciteCatalogReader catalog) {
        RelOptCluster cluster = RelOptCluster.create(
                new HepPlanner(HepProgram.builder().build()), new RexBuilder(catalog.getTypeFactory()));
        cluster.setMetadataQuerySupplier(NoMetadata::new);
        SqlRexConvertletTable convertlets = call -> call.getOperator() instanceof Convertible own
                ? own::convert
                : StandardConvertletTable.INSTANCE.get(call);
        return new SqlToRelConverter(null, validator, catalog, cluster, convertlets, CONFIG)
                .convertQuery(query, false, true);
    }

    /** Knows nothing, so that Calcite draws no conclusions and need not compile its handlers, which takes a second. */
    private static final class NoMetadata extends RelMetadataQuery {
        @Override
        public @Nullable Boolean areColumnsUnique(RelNode rel, ImmutableBitSet columns, boolean ignoreNulls) {
            return null;
        }

        @Override
        public @Nullable Boolean areRowsUnique(RelNode rel, boolean ignoreNulls) {
            return null;
        }

        @Override
        public @Nullable Double getMaxRowCount(RelNode rel) {
            return null;
        }

        @Override
        public @Nullable Double getMinRowCount(RelNode rel) {
            return null;
        }

        @Override
        public RelOptPredicateList getPulledUpPredicates(RelNode rel) {
            return RelOptPredicateList.EMPTY;
        }

        @Override
        public ImmutableList<RelCollation> collations(RelNode rel) {
            return ImmutableList.of();
        }
    }
}

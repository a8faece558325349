package dev.sluice.sql.host;

import dev.sluice.sql.CalcitePlans;
import java.util.List;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.sql.fun.SqlLibrary;
import org.apache.calcite.sql.fun.SqlLibraryOperatorTableFactory;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql2rel.RelDecorrelator;
import org.apache.calcite.tools.FrameworkConfig;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.apache.calcite.tools.RelBuilder;

/** Calcite as a host would set it up: the stock planner, operators and type system. */
final class HostCalcite {
    private static final HepProgram REMOVE_SUBQUERIES = HepProgram.builder()
            .addRuleCollection(List.of(
                    CoreRules.FILTER_SUB_QUERY_TO_CORRELATE,
                    CoreRules.PROJECT_SUB_QUERY_TO_CORRELATE,
                    CoreRules.JOIN_SUB_QUERY_TO_CORRELATE))
            .build();
    private static final HepProgram OPTIMIZE = HepProgram.builder()
            .addRuleInstance(CoreRules.FILTER_INTO_JOIN)
            .addRuleInstance(CoreRules.PROJECT_TO_SEMI_JOIN)
            .addRuleInstance(CoreRules.PROJECT_TO_LOGICAL_PROJECT_AND_WINDOW)
            .addRuleCollection(List.of(CoreRules.FILTER_TO_CALC, CoreRules.PROJECT_TO_CALC, CoreRules.CALC_MERGE))
            .build();

    private final FrameworkConfig config;

    HostCalcite(Shop shop) {
        SchemaPlus schema = Frameworks.createRootSchema(false);
        schema.add("sales", CalcitePlans.table(shop.sales));
        schema.add("stores", CalcitePlans.table(shop.stores));
        config = Frameworks.newConfigBuilder()
                .defaultSchema(schema)
                .parserConfig(
                        SqlParser.config().withUnquotedCasing(Casing.TO_LOWER).withCaseSensitive(false))
                .operatorTable(SqlLibraryOperatorTableFactory.INSTANCE.getOperatorTable(
                        SqlLibrary.STANDARD, SqlLibrary.POSTGRESQL, SqlLibrary.BIG_QUERY))
                .build();
    }

    RelBuilder builder() {
        return RelBuilder.create(config);
    }

    RelRoot convert(String query) throws Exception {
        try (Planner planner = Frameworks.getPlanner(config)) {
            return planner.rel(planner.validate(planner.parse(query)));
        }
    }

    /** After Calcite's own removal of subqueries and decorrelation, and as Calc and Window nodes. */
    RelRoot optimize(RelRoot root) {
        RelNode joined = RelDecorrelator.decorrelateQuery(
                apply(REMOVE_SUBQUERIES, root.rel), RelFactories.LOGICAL_BUILDER.create(root.rel.getCluster(), null));
        return root.withRel(apply(OPTIMIZE, joined));
    }

    private static RelNode apply(HepProgram rules, RelNode relation) {
        HepPlanner planner = new HepPlanner(rules);
        planner.setRoot(relation);
        return planner.findBestExp();
    }
}

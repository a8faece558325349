package dev.sluice.sql.host;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.error.SluiceException;
import dev.sluice.plan.PlanNode;
import dev.sluice.sql.CalcitePlans;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.RelBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

final class CalcitePlansTest {
    private static final Shop SHOP = new Shop();
    private static final HostCalcite CALCITE = new HostCalcite(SHOP);

    private final RelBuilder builder = CALCITE.builder().transform(config -> config.withSimplify(false));
    private final RexBuilder rex = builder.getRexBuilder();

    @AfterAll
    static void close() throws Exception {
        SHOP.close();
    }

    @Test
    void aHostsOwnTablePairsItsColumnsByName() {
        RelNode scan = ownTable("CITY", SqlTypeName.VARCHAR);

        PlanNode plan = CalcitePlans.toPlan(scan, each -> SHOP.stores);

        assertThat(plan.outputType()).isEqualTo(RowType.of("CITY", Type.VARCHAR));
        assertThat(SHOP.rows(plan)).containsExactly("Oslo", "Rome", "Oslo", "Bern");
    }

    @Test
    void aScanThatMatchesNoTableIsAnError() {
        assertFails(() -> CalcitePlans.toPlan(ownTable("city", SqlTypeName.VARCHAR)), "INVALID_PLAN: no Sluice table");
        assertFails(
                () -> CalcitePlans.toPlan(ownTable("town", SqlTypeName.VARCHAR), each -> SHOP.stores),
                "UNKNOWN_COLUMN");
        assertFails(
                () -> CalcitePlans.toPlan(ownTable("area", SqlTypeName.VARCHAR), each -> SHOP.stores), "TYPE_MISMATCH");
    }

    @Test
    void parametersAreNumberedFromOne() throws Exception {
        PlanNode plan = CalcitePlans.toPlan(CALCITE.convert("SELECT id FROM sales WHERE qty > ? AND item = ?"));

        assertThat(SHOP.rows(
                        plan,
                        TaskOptions.builder()
                                .parameter("1", 3)
                                .parameter("2", "apple")
                                .build()))
                .containsExactly("7");
    }

    @Test
    void aRootHasItsOwnFieldsAndOrder() {
        RelRoot root = RelRoot.of(builder.scan("stores").build(), SqlKind.SELECT);

        PlanNode plan = CalcitePlans.toPlan(new RelRoot(
                root.rel,
                root.validatedRowType,
                root.kind,
                List.of(Map.entry(1, "place"), Map.entry(2, "place")),
                RelCollations.of(new RelFieldCollation(0, RelFieldCollation.Direction.DESCENDING)),
                List.of()));

        assertThat(plan.outputType().names()).containsExactly("place", "place_2");
        assertThat(SHOP.rows(plan)).containsExactly("Bern, 7", "Oslo, 3", "Rome, null", "Oslo, 4");
    }

    @Test
    void semiAndAntiJoinsKeepTheLeftColumns() {
        builder.scan("stores").scan("sales");
        builder.semiJoin(builder.equals(builder.field(2, 0, "id"), builder.field(2, 1, "store")));
        assertThat(rows()).containsExactlyInAnyOrder("10, Oslo, 4", "20, Rome, null");

        builder.scan("stores").scan("sales");
        builder.antiJoin(builder.equals(builder.field(2, 0, "id"), builder.field(2, 1, "store")));
        assertThat(rows()).containsExactlyInAnyOrder("30, Oslo, 3", "null, Bern, 7");
    }

    @Test
    void aVariableThatNoNodeDeclaresIsTheOneOuterRowOfItsType() {
        RexNode store = variableOf("stores");

        builder.scan("stores").filter(exists("sales", "store", store)).project(builder.field("id"));

        assertThat(rows()).containsExactlyInAnyOrder("10", "20");
    }

    @Test
    void aVariableThatCouldBeEitherOfTwoRowsIsRefused() {
        RexNode inner = exists("sales", "store", variableOf("stores"));
        RexNode middle = RexSubQuery.exists(builder.scan("stores").filter(inner).build());

        builder.scan("stores").filter(middle);

        assertFails(this::rows, "UNSUPPORTED_SQL: a correlated subquery whose outer row is unclear");
    }

    @Test
    void theAggregatesThatCalcitesRulesMakeKeepTheirMeaning() {
        builder.scan("stores")
                .filter(builder.equals(builder.field("id"), builder.literal(20)))
                .aggregate(
                        builder.groupKey("city"),
                        builder.aggregateCall(SqlStdOperatorTable.SUM0, builder.field("area")),
                        builder.aggregateCall(SqlStdOperatorTable.SINGLE_VALUE, builder.field("id")),
                        builder.literalAgg(true));
        assertThat(rows()).containsExactly("Rome, 0, 20, true");

        builder.scan("stores")
                .aggregate(
                        builder.groupKey("city"),
                        builder.aggregateCall(SqlStdOperatorTable.SINGLE_VALUE, builder.field("id")));
        assertFails(this::rows, "TOO_MANY_ROWS");
    }

    @Test
    void rowsCompareFieldByFieldUntilOneDecides() {
        builder.scan("sales").sortLimit(0, 4, builder.field("id"));
        RexNode row = builder.call(SqlStdOperatorTable.ROW, builder.field("store"), builder.field("qty"));
        RexNode bound = builder.call(SqlStdOperatorTable.ROW, builder.literal(20), builder.literal(5));

        builder.project(builder.lessThan(row, bound));

        assertThat(rows()).containsExactly("true", "true", "null", "false");
    }

    @Test
    void aPlanStillInsideAHepPlannerRuns() throws Exception {
        RelNode logical = CALCITE.convert(
                        "SELECT city, count(*) FROM stores t, (VALUES (3), (4)) v(a) WHERE area = a GROUP BY city ORDER BY 1 LIMIT 5")
                .rel;
        HepPlanner planner = new HepPlanner(HepProgram.builder().build());
        planner.setRoot(logical);

        assertThat(SHOP.rows(CalcitePlans.toPlan(requireNonNull(planner.getRoot()))))
                .containsExactly("Oslo, 2");
    }

    @Test
    void aChainOfTenThousandOrsBecomesOneList() {
        builder.scan("sales");
        RexNode any = builder.literal(false);
        for (int i = 6; i < 10_006; i++) {
            any = rex.makeCall(
                    builder.literal(true).getType(),
                    SqlStdOperatorTable.OR,
                    List.of(any, builder.equals(builder.field("id"), builder.literal(i))));
        }

        PlanNode plan = CalcitePlans.toPlan(unchecked(builder.build(), any));

        assertThat(SHOP.rows(plan)).hasSize(2);
        assertThat(labels(plan)).contains(" IN (").doesNotContain(" OR id");
    }

    @Test
    void aPlanThatIsTooDeepOrDoublesAtEachLevelIsRefused() {
        RelNode deep = builder.scan("stores").build();
        RelNode doubling = deep;
        for (int i = 0; i < 2_000; i++) {
            deep = unchecked(deep, builder.literal(true));
        }
        for (int i = 0; i < 40; i++) {
            doubling = LogicalUnion.create(List.of(doubling, doubling), true);
        }

        for (RelNode relation : List.of(deep, doubling)) {
            assertFails(() -> CalcitePlans.toPlan(relation), "LIMIT_EXCEEDED");
        }
    }

    @Test
    void aPrintedPlanHasTheQuerysNamesAndNoneOfItsLiterals() throws Exception {
        PlanNode plan = CalcitePlans.toPlan(CALCITE.convert(
                "SELECT item || 'secret', sum(qty * 4711) AS total FROM sales GROUP BY item || 'secret'"));

        assertThat(labels(plan)).contains("total").doesNotContain("secret", "4711", "$f");
    }

    private static String labels(PlanNode plan) {
        return plan.label()
                + plan.sources().stream().map(CalcitePlansTest::labels).toList();
    }

    private List<String> rows() {
        return SHOP.rows(CalcitePlans.toPlan(builder.build()));
    }

    private RexNode variableOf(String table) {
        return rex.makeCorrel(
                builder.scan(table).build().getRowType(), builder.getCluster().createCorrel());
    }

    private RexNode exists(String table, String column, RexNode variable) {
        builder.scan(table);
        return RexSubQuery.exists(builder.filter(builder.equals(builder.field(column), builder.field(variable, "id")))
                .build());
    }

    /** A filter as a host's own node may be, which Calcite does not check to be flat. */
    private static RelNode unchecked(RelNode input, RexNode test) {
        return new Filter(
                input.getCluster(),
                input.getTraitSet(),
                input,
                input.getCluster().getRexBuilder().makeLiteral(true)) {
            {
                rowType = input.getRowType();
            }

            @Override
            public RexNode getCondition() {
                return test;
            }

            @Override
            public Filter copy(RelTraitSet traits, RelNode other, RexNode otherTest) {
                throw new UnsupportedOperationException();
            }
        };
    }

    private static RelNode ownTable(String column, SqlTypeName type) {
        SchemaPlus schema = Frameworks.createRootSchema(false);
        schema.add("OWN", new AbstractTable() {
            @Override
            public RelDataType getRowType(RelDataTypeFactory factory) {
                return factory.builder().add(column, type).build();
            }
        });
        return RelBuilder.create(
                        Frameworks.newConfigBuilder().defaultSchema(schema).build())
                .scan("OWN")
                .build();
    }

    private static void assertFails(Runnable action, String message) {
        assertThatThrownBy(action::run).isInstanceOf(SluiceException.class).hasMessageStartingWith(message);
    }
}

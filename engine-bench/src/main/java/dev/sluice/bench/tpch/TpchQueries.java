package dev.sluice.bench.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.bench.data.LoadedTables;
import dev.sluice.bench.harness.Query;
import dev.sluice.dsl.PlanBuilder;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * Pairs each hand-built plan with its SQL text, which comes from the generator's jar.
 *
 * <p>A plan has the parameters of that text. It chooses join order and build sides as an optimizer would, and relies on
 * nothing that holds only for the generated data.
 */
public final class TpchQueries {
    private record Definition(int number, Function<LoadedTables, PlanBuilder> plan, List<String> orderedBy) {}

    private static final List<Definition> ALL = List.of(
            define(1, ScanPlans::pricingSummary, "l_returnflag", "l_linestatus"),
            define(2, ScalarSubqueryPlans::minimumCostSupplier, "s_acctbal", "n_name", "s_name", "p_partkey"),
            define(3, JoinPlans::shippingPriority, "revenue", "o_orderdate"),
            define(4, ExistencePlans::orderPriority, "o_orderpriority"),
            define(5, ManyJoinPlans::localSupplierVolume, "revenue"),
            define(6, ScanPlans::revenueChange),
            define(7, ManyJoinPlans::volumeShipping, "supp_nation", "cust_nation", "l_year"),
            define(8, ManyJoinPlans::marketShare, "o_year"),
            define(9, ManyJoinPlans::productProfit, "nation", "o_year"),
            define(10, JoinPlans::returnedItems, "revenue"),
            define(11, ScalarSubqueryPlans::importantStock, "value"),
            define(12, JoinPlans::shippingModes, "l_shipmode"),
            define(13, JoinPlans::customerDistribution, "custdist", "c_count"),
            define(14, JoinPlans::promotionEffect),
            define(15, ScalarSubqueryPlans::topSupplier, "s_suppkey"),
            define(16, ExistencePlans::partSuppliers, "supplier_cnt", "p_brand", "p_type", "p_size"),
            define(17, ScalarSubqueryPlans::smallQuantityRevenue),
            define(18, ExistencePlans::largeVolumeCustomers, "o_totalprice", "o_orderdate"),
            define(19, JoinPlans::discountedRevenue),
            define(20, ScalarSubqueryPlans::partPromotion, "s_name"),
            define(21, ExistencePlans::waitingSuppliers, "numwait", "s_name"),
            define(22, ExistencePlans::salesOpportunity, "cntrycode"));

    private TpchQueries() {}

    public static List<Integer> numbers() {
        return ALL.stream().map(Definition::number).toList();
    }

    public static Query query(int number, LoadedTables tables) {
        Definition definition = ALL.get(numbers().indexOf(number));
        PlanBuilder plan = definition.plan().apply(tables);
        return new Query(number, plan.build(), sql(number), definition.orderedBy());
    }

    private static Definition define(int number, Function<LoadedTables, PlanBuilder> plan, String... orderedBy) {
        return new Definition(number, plan, List.of(orderedBy));
    }

    /** A view becomes a WITH clause, since the peer's database is read-only and it times one statement. */
    public static String sql(int number) {
        return resource("q" + number + ".sql")
                .replaceFirst("CREATE OR REPLACE VIEW (\\w+) AS([^;]*);", "WITH $1 AS ($2)");
    }

    /** A query's text or answer, from the generator's jar. */
    static String resource(String name) {
        try (InputStream text = TpchTable.class.getResourceAsStream("queries/" + name)) {
            return new String(Objects.requireNonNull(text).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

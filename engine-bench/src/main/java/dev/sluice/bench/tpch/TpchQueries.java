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
final class TpchQueries {
    private record Definition(int number, Function<LoadedTables, PlanBuilder> plan, List<String> orderedBy) {}

    private static final List<Definition> ALL = List.of(
            define(1, ScanPlans::pricingSummary, "l_returnflag", "l_linestatus"),
            define(3, JoinPlans::shippingPriority, "revenue", "o_orderdate"),
            define(5, JoinPlans::localSupplierVolume, "revenue"),
            define(6, ScanPlans::revenueChange),
            define(10, JoinPlans::returnedItems, "revenue"),
            define(12, JoinPlans::shippingModes, "l_shipmode"));

    private TpchQueries() {}

    static List<Integer> numbers() {
        return ALL.stream().map(Definition::number).toList();
    }

    static Query query(int number, LoadedTables tables) {
        Definition definition = ALL.get(numbers().indexOf(number));
        PlanBuilder plan = definition.plan().apply(tables);
        return new Query(number, plan.build(), sql(number), definition.orderedBy());
    }

    private static Definition define(int number, Function<LoadedTables, PlanBuilder> plan, String... orderedBy) {
        return new Definition(number, plan, List.of(orderedBy));
    }

    private static String sql(int number) {
        try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
            return new String(Objects.requireNonNull(text).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.sluice.bench.storage;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.max;

import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.plan.PlanNode;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Scans that need different parts of one file. Each gives one row, which DuckDB checks. */
enum SalesScan {
    /** The footer alone. */
    COUNT,
    ONE_COLUMN("quantity"),
    FAR_COLUMNS("id", "note"),
    ALL_COLUMNS("id", "customer", "quantity", "price", "region", "note"),
    /** Statistics leave one row group. */
    FEW_ROWS("id", "price", "note");

    private static final long FEW = 1000;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> columns;

    SalesScan(String... columns) {
        this.columns = List.of(columns);
    }

    static String rows(long count) {
        return """
                SELECT i AS id, (hash(i) % 1000000)::BIGINT AS customer, (hash(i + 1) % 50)::INTEGER AS quantity,
                    (hash(i + 2) % 10000000) / 100 AS price, 'region ' || hash(i + 3) % 25 AS region,
                    'note ' || hash(i + 4) % 100000 AS note
                FROM range(""" + count + ") AS numbers(i)";
    }

    PlanNode plan(Table sales) {
        PlanBuilder scan = PlanBuilder.scan(sales);
        return (this == FEW_ROWS ? scan.filter(col("id").lt(FEW)) : scan)
                .aggregate(
                        List.of(),
                        Stream.concat(
                                        Stream.of(count()),
                                        columns.stream()
                                                .map(name -> max(col(name)).as(name)))
                                .toList())
                .build();
    }

    String sql() {
        return "SELECT count(*)"
                + columns.stream().map(name -> ", max(" + name + ")").collect(Collectors.joining()) + " FROM sales"
                + (this == FEW_ROWS ? " WHERE id < " + FEW : "");
    }
}

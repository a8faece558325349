package dev.sluice.bench.demo;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Finds the revenue from large sales in each region, in parallel, and prints the answer and how it was computed. */
public final class Demo {
    private Demo() {}

    public static void main(String[] arguments) {
        try (Engine engine = Engine.create();
                MemoryTable stores = stores();
                MemoryTable sales = sales(500_000)) {
            // A plan is an immutable value: build it once, and run it as often as you like.
            PlanNode plan = PlanBuilder.scan(sales)
                    .filter(col("quantity").gt(10))
                    .join(PlanBuilder.scan(stores), "store", "id")
                    .aggregate(
                            List.of("region"),
                            count().as("sales"),
                            sum(col("price").times(col("quantity"))).as("revenue"))
                    .orderBy(desc("revenue"))
                    .build();

            // A task is one run of a plan. Closing it stops what is left of it and returns its memory.
            try (Task task = engine.newTask(plan)) {
                task.start(4).forEach(System.out::println);
                System.out.println();
                System.out.println(task.stats());
            }
        }
    }

    private static MemoryTable stores() {
        List<List<?>> rows = List.of(
                List.of(1, "north"),
                List.of(2, "north"),
                List.of(3, "north"),
                List.of(4, "south"),
                List.of(5, "east"),
                List.of(6, "east"),
                List.of(7, "west"));
        return MemoryTable.ofRows(RowType.of("id", INTEGER, "region", VARCHAR), rows)
                .named("stores");
    }

    private static MemoryTable sales(int count) {
        RowType type = RowType.of("store", INTEGER, "quantity", INTEGER, "price", Type.decimal(7, 2));
        Random random = new Random(1);
        List<List<?>> rows = Stream.<List<?>>generate(() -> List.of(
                        random.nextInt(1, 8),
                        random.nextInt(1, 50),
                        BigDecimal.valueOf(random.nextInt(100, 10_000), 2)))
                .limit(count)
                .toList();
        return MemoryTable.ofRows(type, rows).named("sales");
    }
}

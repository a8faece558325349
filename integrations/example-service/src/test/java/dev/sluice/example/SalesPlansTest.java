package dev.sluice.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A plan needs no server to be tested: {@code next()} runs it on this thread, so a breakpoint in a function just works. */
class SalesPlansTest {
    @Test
    void referrersAreRankedByTheRevenueOfTheirSiteInThePeriod() {
        List<List<?>> rows = List.of(
                sale(1, "https://news.example/today", "10.00"),
                sale(2, "https://news.example/sport", "2.50"),
                sale(2, "https://blog.example/", "11.00"),
                sale(2, "not a URL", "1.00"),
                sale(3, "https://blog.example/", "99.00"));
        TaskOptions firstTwoDays = TaskOptions.builder()
                .parameter("from", LocalDate.of(2024, 3, 1))
                .parameter("to", LocalDate.of(2024, 3, 2))
                .build();

        try (Engine engine = Engine.create();
                MemoryTable sales = MemoryTable.ofRows(SalesPlans.SALES, rows);
                Task task = engine.newTask(new SalesPlans(sales).referrers, firstTwoDays);
                Batch sites = task.next()) {
            assertThat(sites.rowCount()).isEqualTo(3);
            assertThat(sites.getString("site", 0)).isEqualTo("news.example");
            assertThat(sites.getDecimal("revenue", 0)).isEqualTo("12.50");
            assertThat(sites.getString("site", 1)).isEqualTo("blog.example");
            assertThat(sites.getDecimal("revenue", 1)).isEqualTo("11.00");
            assertThat(sites.isNull("site", 2)).isTrue();
            assertThat(task.next()).isNull();
        }
    }

    private static List<?> sale(int day, String referrer, String amount) {
        return List.of(1L, LocalDate.of(2024, 3, day), 7L, "east", referrer, new BigDecimal(amount));
    }
}

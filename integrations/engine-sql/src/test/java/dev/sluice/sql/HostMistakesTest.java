package dev.sluice.sql;

import static dev.sluice.error.ErrorCode.SOURCE_FAILED;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.connector.TableStatistics;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.time.LocalDate;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What a host is told when its own table or parameter is at fault. */
class HostMistakesTest {
    private static final String JOIN = "SELECT * FROM t a JOIN t b USING (id)";

    private final RuntimeException down = new IllegalStateException("the catalog is down");

    @Test
    void statisticsThatThrowFailPlanningWithACode() {
        TableStatistics lazy = new TableStatistics() {
            @Override
            public OptionalLong rowCount() {
                throw down;
            }
        };
        for (Supplier<TableStatistics> statistics : List.<Supplier<TableStatistics>>of(() -> lazy, () -> {
            throw down;
        })) {
            assertThatThrownBy(() -> plan(JOIN, statistics))
                    .hasMessageStartingWith("SOURCE_FAILED: the statistics of table Table failed")
                    .hasCause(down);
        }
    }

    @Test
    void nullStatisticsAreNamed() {
        assertThatThrownBy(() -> plan(JOIN, () -> null))
                .hasMessageStartingWith("SOURCE_FAILED")
                .hasRootCauseMessage("statistics returned null");
    }

    @Test
    void nullSplitsAreNamed() {
        assertPlan(plan("SELECT * FROM t", () -> TableStatistics.UNKNOWN))
                .fails(SOURCE_FAILED, "TableSnapshot.splits returned null");
    }

    @Test
    void aParameterOfTheWrongClassIsNamedWithItsPackage() {
        assertPlan(Sql.builder().build().plan("SELECT $1::date"))
                .withOptions(task -> task.parameter("1", java.sql.Date.valueOf("2024-01-02")))
                .fails(TYPE_MISMATCH, "DATE takes a java.time.LocalDate, not a java.sql.Date");
    }

    @Test
    void aParameterThatIsCastToTextFirstIsParsed() {
        assertPlan(Sql.builder().build().plan("SELECT $1::text::date"))
                .withOptions(task -> task.parameter("1", "2024-01-02"))
                .returns(row(LocalDate.of(2024, 1, 2)));
    }

    @Test
    void aListOfValuesIsOneParameter() {
        String query = "SELECT id FROM (VALUES (1), (2), (3)) t (id) WHERE list_contains($1::integer[], id)";
        assertPlan(Sql.builder().build().plan(query))
                .withOptions(task -> task.parameter("1", List.of(1, 3)))
                .returns(row(1), row(3));
    }

    /** Plans over a table of an anonymous class, which lists no splits. */
    private static PlanNode plan(String query, Supplier<TableStatistics> statistics) {
        Table table = new Table() {
            @Override
            public RowType rowType() {
                return RowType.of("id", Type.BIGINT);
            }

            @Override
            public TableStatistics statistics() {
                return statistics.get();
            }

            @Override
            public TableSnapshot snapshot() {
                return new TableSnapshot() {
                    @Override
                    public SplitSource splits(ScanContext scan) {
                        return null;
                    }

                    @Override
                    public BatchSource open(Split split, ScanContext scan) {
                        throw new AssertionError("there is no split to open");
                    }
                };
            }
        };
        return Sql.builder().table("t", table).build().plan(query);
    }
}

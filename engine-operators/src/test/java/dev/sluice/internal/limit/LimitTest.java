package dev.sluice.internal.limit;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.internal.exchange.Numbers.endless;
import static dev.sluice.internal.exchange.Numbers.numbers;
import static dev.sluice.internal.exchange.Numbers.rows;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.exchange.Numbers;
import dev.sluice.internal.exchange.Numbers.Then;
import dev.sluice.type.RowType;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class LimitTest {
    private static final PlanBuilder TWENTY = PlanBuilder.values(Numbers.TYPE, rows(0, 20));

    @Test
    void keepsTheOrderOfOneDriver() {
        assertPlan(TWENTY.limit(7, 4)).returnsRowsInOrder(rows(4, 11));
    }

    @Test
    void givesWhatThereIsWhenTheInputIsShort() {
        assertPlan(TWENTY.limit(Long.MAX_VALUE, 17)).returnsRowsInOrder(rows(17, 20));
        assertPlan(numbers(20).limit(Long.MAX_VALUE, Long.MAX_VALUE)).returns();
    }

    @Test
    void countsTheRowsOfAllDriversTogether() {
        assertPlan(numbers(100).limit(30, 5))
                .satisfies(rows -> assertThat(rows).hasSize(30).doesNotHaveDuplicates());
        assertPlan(numbers(100).limit(30, 90))
                .satisfies(rows -> assertThat(rows).hasSize(10));
    }

    @Test
    void endsAnEndlessSourceBehindAFullExchange() {
        assertPlan(endless().repartition("n").limit(1))
                .withOptions(options -> options.attribute(ExchangeBudget.class, new ExchangeBudget(0)))
                .satisfies(rows -> assertThat(rows).hasSize(1));
    }

    @Test
    void finishesThoughItsSourceNeverAnswersAgain() {
        assertPlan(numbers(10, Then.STALL).limit(10)).returnsRows(rows(0, 10));
        assertPlan(numbers(10, Then.STALL).repartition("n").limit(10)).returnsRows(rows(0, 10));
    }

    @Test
    void zeroAsksForNothing() {
        assertPlan(numbers(0, Then.FAIL).limit(0, 5)).returns();
        assertPlan(numbers(0, Then.STALL).limit(0)).returns();
        assertPlan(endless().orderBy(asc("n")).limit(0)).returns();
    }

    @Test
    void overAnOrderItBecomesATopN() {
        PlanBuilder page = numbers(600).orderBy(desc("n")).limit(2, 3);

        assertThat(page.build().sources().get(0).label()).isEqualTo("TopN[5 by n desc]");
        assertPlan(page).returnsInOrder(row(596), row(595));
    }

    @Test
    void aHugeLimitKeepsTheFullSort() {
        PlanBuilder rest = numbers(100).orderBy(asc("n")).limit(Long.MAX_VALUE, 90);

        assertThat(rest.build().sources().get(0).label()).isEqualTo("OrderBy[n]");
        assertPlan(rest).returnsRowsInOrder(rows(90, 100));
    }

    @Test
    void aTableIsToldHowManyRowsAreEnough() {
        Set<Long> hints = ConcurrentHashMap.newKeySet();
        Table table = new Table() {
            @Override
            public RowType rowType() {
                return Numbers.TYPE;
            }

            @Override
            public TableSnapshot snapshot() {
                return (split, scan) -> {
                    hints.add(scan.limit());
                    return () -> null;
                };
            }
        };

        assertPlan(PlanBuilder.scan(table).limit(7, 4)).returnsRows(List.of());

        assertThat(hints).containsExactly(11L);
    }

    @Test
    void negativeNumbersAreRefused() {
        assertThatThrownBy(() -> TWENTY.limit(-1)).hasMessageStartingWith("INVALID_ARGUMENT");
        assertThatThrownBy(() -> TWENTY.limit(1, -1)).hasMessageStartingWith("INVALID_ARGUMENT");
    }
}

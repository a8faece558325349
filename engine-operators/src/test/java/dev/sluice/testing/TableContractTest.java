package dev.sluice.testing;

import static dev.sluice.testing.Contracts.checkTable;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.batch.Batch;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ColumnFilter;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.error.SluiceException;
import dev.sluice.memory.MemoryCharge;
import dev.sluice.table.MemoryTable;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TableContractTest {
    private static final RowType TYPE = RowType.of("n", Type.BIGINT);

    private enum Flaw {
        NONE(""),
        LISTS_ITS_SPLITS_ONCE("two scans in one task"),
        COUNTS_NO_ROWS_WITHOUT_COLUMNS("any columns, or none"),
        ENFORCES_WHAT_IT_IGNORES("an enforced filter drops them all"),
        TAKES_BOUNDS_AS_EXCLUSIVE("n = ? [3]\", breaks the rule that filters drop only the rows that they reject"),
        LIMITS_BEFORE_FILTERS("a limit counts only rows that meet every filter"),
        THROWS_WHEN_CLOSED_EARLY("can be cancelled at any point"),
        ENDS_AT_A_FAILED_ALLOCATION("a failed allocation fails the task"),
        LEAKS_AT_A_FAILED_ALLOCATION("nothing is left when a task ends"),
        NEVER_ANSWERS("every run ends");

        final String told;

        Flaw(String told) {
            this.told = told;
        }
    }

    @Test
    void soundTablesPass() {
        checkTable(new Numbers(Flaw.NONE));

        RowType type = RowType.of("text", Type.VARCHAR, "real", Type.DOUBLE, "day", Type.DATE)
                .and("price", Type.decimal(9, 2))
                .and("list", Type.list(Type.INTEGER));
        try (MemoryTable table = MemoryTable.ofRows(
                type,
                List.of(
                        row("é", Double.NaN, LocalDate.EPOCH, new BigDecimal("1.50"), List.of(1)),
                        row(null, null, null, null, null),
                        row("", -0.0, LocalDate.of(2024, 2, 29), new BigDecimal("-7.00"), List.of())))) {
            checkTable(table);
        }
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"NONE", "NEVER_ANSWERS"})
    void aFlawIsToldWithItsRuleModeAndRemedy(Flaw flaw) {
        assertThatThrownBy(() -> checkTable(new Numbers(flaw)))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("Table Numbers", flaw.told, "\nRemedy: ")
                .hasMessageFindingMatch("Seen: (serial|with a)");
    }

    @Test
    void aHangEndsAtTheDeadline() {
        assertThatThrownBy(() ->
                        checkTable(new Numbers(Flaw.NEVER_ANSWERS), options -> options.deadline(Duration.ofMillis(20))))
                .hasMessageContaining(Flaw.NEVER_ANSWERS.told);
    }

    /** The numbers from 0 to 5 in one split, which skips those below a range's lower bound. */
    private record Numbers(Flaw flaw) implements Table {
        @Override
        public RowType rowType() {
            return TYPE;
        }

        @Override
        public TableSnapshot snapshot() {
            SplitSource once = SplitSource.of(List.of(Split.WHOLE_TABLE));
            return new TableSnapshot() {
                @Override
                public SplitSource splits(ScanContext scan) {
                    return flaw == Flaw.LISTS_ITS_SPLITS_ONCE ? once : TableSnapshot.super.splits(scan);
                }

                @Override
                public BatchSource open(Split split, ScanContext scan) {
                    return new Source(scan, flaw);
                }

                @Override
                public boolean enforces(ColumnFilter filter) {
                    return flaw == Flaw.ENFORCES_WHAT_IT_IGNORES;
                }
            };
        }
    }

    private static final class Source implements BatchSource {
        private final ScanContext scan;
        private final Flaw flaw;
        private boolean read;

        Source(ScanContext scan, Flaw flaw) {
            this.scan = scan;
            this.flaw = flaw;
        }

        @Override
        public CompletableFuture<?> isBlocked() {
            return flaw == Flaw.NEVER_ANSWERS ? new CompletableFuture<>() : null;
        }

        @Override
        public Batch next() {
            if (read
                    || (flaw == Flaw.COUNTS_NO_ROWS_WITHOUT_COLUMNS
                            && scan.columns().size() == 0)) {
                return null;
            }
            read = true;
            MemoryCharge buffer = scan.memory().charge(100);
            try {
                Batch batch = Batch.ofRows(scan.memory(), TYPE, rows());
                buffer.close();
                return batch;
            } catch (SluiceException e) {
                if (flaw != Flaw.LEAKS_AT_A_FAILED_ALLOCATION) {
                    buffer.close();
                }
                if (flaw == Flaw.ENDS_AT_A_FAILED_ALLOCATION) {
                    return null;
                }
                throw e;
            }
        }

        @Override
        public void close() {
            if (flaw == Flaw.THROWS_WHEN_CLOSED_EARLY && !read) {
                throw new IllegalStateException("not read yet");
            }
        }

        private List<List<Long>> rows() {
            boolean limits = flaw == Flaw.LIMITS_BEFORE_FILTERS;
            long first = 0;
            for (ColumnFilter filter : scan.filters()) {
                if (!limits && filter instanceof ColumnFilter.Range range && range.low() instanceof Long low) {
                    first = flaw == Flaw.TAKES_BOUNDS_AS_EXCLUSIVE ? low + 1 : low;
                }
            }
            return LongStream.range(first, 6)
                    .limit(limits ? scan.limit() : 6)
                    .mapToObj(List::of)
                    .toList();
        }
    }
}

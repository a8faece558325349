package dev.sluice.stress.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.testing.ForcedSpills;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Breaks small queries at every allocation, operator call and chance to spill, and expects the right end and nothing left. */
class SweepTest {
    @ParameterizedTest
    @EnumSource
    void failingAnyAllocationFailsTheQueryAndLeavesNothing(SmallQuery query) {
        sweep(query, Fault.FAIL_AN_ALLOCATION, ErrorCode.MEMORY_LIMIT);
    }

    @ParameterizedTest
    @EnumSource
    void cancellingAtAnyCallCancelsTheQueryAndLeavesNothing(SmallQuery query) {
        sweep(query, Fault.CANCEL_AT_A_CALL, ErrorCode.CANCELED);
    }

    @ParameterizedTest
    @EnumSource
    void spillingAtAnyChanceChangesNoRowAndLeavesNothing(SmallQuery query) {
        long spilledBytes = 0;
        try (Engine engine = Engine.create()) {
            SweepRun run;
            int step = 0;
            do {
                run = new SweepRun(engine, query, Fault.SPILL_AT_A_CHANCE, ++step, ForcedSpills.NEVER);
                assertThat(run.leftovers).as("step %d", step).isEmpty();
                assertThat(run.readerError).as("step %d", step).isNull();
                spilledBytes += run.spilledBytes;
            } while (run.struck != null);
        }
        if (query.spills()) {
            assertThat(spilledBytes).isPositive();
        }
    }

    @Test
    void theQueriesUseEveryOperator() {
        Set<String> operators = new TreeSet<>();
        try (Engine engine = Engine.create()) {
            for (SmallQuery query : SmallQuery.values()) {
                operators.addAll(new SweepRun(engine, query, Fault.CANCEL_AT_A_CALL, 0, ForcedSpills.NEVER).operators);
            }
        }
        assertThat(operators)
                .contains(
                        ("Aggregate Exchange ExchangeSink ExchangeSource Expand Filter FinalAggregate HashBuild HashProbe Limit "
                                        + "LocalMerge MergeExchange MergeGroups Output PartialAggregate PartialLimit PartialOrderBy PartialTopN "
                                        + "PartitionedOutput Project Repeat SingleRow Sort SortedRows TableScan TopN Unnest Values")
                                .split(" "));
    }

    private static void sweep(SmallQuery query, Fault fault, ErrorCode code) {
        sweep(query, fault, code, ForcedSpills.NEVER);
        if (query.spills()) {
            sweep(query, fault, code, ForcedSpills.atRandom(1));
        }
    }

    private static void sweep(SmallQuery query, Fault fault, ErrorCode code, ForcedSpills spills) {
        try (Engine engine = Engine.create()) {
            for (int step = 1; ; step++) {
                SweepRun run = new SweepRun(engine, query, fault, step, spills);
                assertThat(run.leftovers).as("step %d", step).isEmpty();
                if (run.struck == null) {
                    assertThat(run.readerError).isNull();
                    assertThat(step).isGreaterThan(5);
                    return;
                }
                // A failure to make a page goes to its reader, whose release may finish the producer before it hears of
                // it.
                SluiceException error = run.struck.error().orElse(query.isRemote() ? run.readerError : null);
                assertThat(error).as("the error of step %d", step).isNotNull().hasNoSuppressedExceptions();
                assertThat(error.code()).as("step %d: %s", step, error).isEqualTo(code);
                if (run.readerError != null) {
                    assertThat(run.readerError).as("step %d", step).hasMessageContaining(code.name());
                }
            }
        }
    }
}

package dev.sluice.stress.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.testing.Fault;
import dev.sluice.internal.testing.ForcedSpills;
import dev.sluice.internal.testing.Trap;
import java.util.ArrayList;
import java.util.List;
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
        sweep(query, Fault.ALLOCATION);
    }

    @ParameterizedTest
    @EnumSource
    void cancellingAtAnyCallCancelsTheQueryAndLeavesNothing(SmallQuery query) {
        sweep(query, Fault.CANCEL);
    }

    @ParameterizedTest
    @EnumSource
    void spillingAtAnyChanceChangesNoRowAndLeavesNothing(SmallQuery query) {
        List<SweepRun> runs = sweep(query, Fault.SPILL, ForcedSpills.NEVER);
        if (query.spills()) {
            assertThat(runs).anyMatch(run -> run.spilledBytes > 0);
        }
    }

    @Test
    void theQueriesUseEveryOperator() {
        Set<String> operators = new TreeSet<>();
        try (Engine engine = Engine.create()) {
            for (SmallQuery query : SmallQuery.values()) {
                operators.addAll(new SweepRun(engine, query, new Trap(Fault.CANCEL, 0), ForcedSpills.NEVER).operators);
            }
        }
        assertThat(operators)
                .contains(
                        ("Aggregate Exchange ExchangeSink ExchangeSource Expand Filter FinalAggregate HashBuild HashProbe Limit "
                                        + "LocalMerge MergeExchange MergeGroups Output PartialAggregate PartialLimit PartialOrderBy PartialTopN "
                                        + "PartitionedOutput Project Repeat SingleRow Sort SortedRows TableScan TopN Unnest Values")
                                .split(" "));
    }

    private static void sweep(SmallQuery query, Fault fault) {
        assertThat(sweep(query, fault, ForcedSpills.NEVER)).hasSizeGreaterThan(5);
        if (query.spills()) {
            assertThat(sweep(query, fault, ForcedSpills.atRandom(1))).hasSizeGreaterThan(5);
        }
    }

    private static List<SweepRun> sweep(SmallQuery query, Fault fault, ForcedSpills spills) {
        List<SweepRun> runs = new ArrayList<>();
        try (Engine engine = Engine.create()) {
            fault.atEachStep(trap -> {
                SweepRun run = new SweepRun(engine, query, trap, spills);
                runs.add(run);
                assertThat(run.leftovers).isEmpty();
                if (trap.victim() == null || fault.outcome() == null) {
                    assertThat(run.readerError).isNull();
                    return;
                }
                // A failure to make a page goes to its reader, whose release may finish the producer first.
                SluiceException error = trap.victim().error().orElse(query.isRemote() ? run.readerError : null);
                assertThat(error).isNotNull().hasNoSuppressedExceptions();
                assertThat(error.code()).as("%s", error).isEqualTo(fault.outcome());
                if (run.readerError != null) {
                    assertThat(run.readerError)
                            .hasMessageContaining(fault.outcome().name());
                }
            });
        }
        return runs;
    }
}

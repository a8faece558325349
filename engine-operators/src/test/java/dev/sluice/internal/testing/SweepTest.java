package dev.sluice.internal.testing;

import static dev.sluice.internal.exchange.Numbers.numbers;
import static dev.sluice.internal.exchange.Numbers.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Shows that the checks find the flaws they exist for. */
class SweepTest {
    private enum Flaw {
        NONE,
        FREES_NOTHING,
        LOSES_A_SPILL_DURING_OUTPUT,
        LEAKS_WHAT_IT_SPILLED
    }

    @Test
    void aSoundOperatorPassesEverySweep() {
        assertThat(sweep(Flaw.NONE).spillAtEachChance()).hasSize(8);
        sweep(Flaw.NONE).withSpills(ForcedSpills.AT_EVERY_CHANCE).failEachAllocation();
        sweep(Flaw.NONE).withSpills(ForcedSpills.AT_EVERY_CHANCE).cancelAtEachCall();
    }

    @Test
    void aSweepThatSpillsNothingFails() {
        assertThatThrownBy(sweep(Flaw.FREES_NOTHING)::spillAtEachChance).hasMessageContaining("nothing was spilled");
    }

    @Test
    void rowsThatALateSpillLosesAreMissed() {
        assertThatThrownBy(sweep(Flaw.LOSES_A_SPILL_DURING_OUTPUT)::spillAtEachChance)
                .hasMessageContaining("expected 8 rows");

        EveryMode plan = EveryMode.of(new Hoard(numbers(80).build(), Flaw.LOSES_A_SPILL_DURING_OUTPUT));
        plan.withoutForcedSpills().returnsRows(rows(0, 80));
        assertThatThrownBy(() -> plan.returnsRows(rows(0, 80))).hasMessageContaining("expected 80 rows");
    }

    @Test
    void aLeakThatTakesASpillAndACancelIsFound() {
        sweep(Flaw.LEAKS_WHAT_IT_SPILLED).cancelAtEachCall();

        assertThatThrownBy(sweep(Flaw.LEAKS_WHAT_IT_SPILLED).withSpills(ForcedSpills.AT_EVERY_CHANCE)::cancelAtEachCall)
                .hasMessageContaining("bytes are still held");
    }

    private static Sweep sweep(Flaw flaw) {
        return Sweep.of(new Hoard(numbers(8).build(), flaw)).withBatchRows(2);
    }

    /** Keeps all its input until the end. A spill only moves it aside. */
    private record Hoard(PlanNode source, Flaw flaw) implements PlanNode {
        @Override
        public RowType outputType() {
            return source.outputType();
        }

        @Override
        public List<PlanNode> sources() {
            return List.of(source);
        }

        @Override
        public String label() {
            return "Hoard";
        }

        @Override
        public Pipeline addTo(PipelineBuilder builder) {
            return builder.compile(source).add("Hoard", context -> new Hoarder(context, flaw));
        }
    }

    private static final class Hoarder extends BlockOperator {
        private final Deque<Block> held = new ArrayDeque<>();
        private final Deque<Block> aside = new ArrayDeque<>();
        private final Flaw flaw;

        Hoarder(OperatorContext context, Flaw flaw) {
            super(context);
            this.flaw = flaw;
        }

        @Override
        protected Block nextOutput() {
            if (input() != null) {
                held.add(takeInput());
            }
            return inputEnded() ? (aside.isEmpty() ? held : aside).poll() : null;
        }

        @Override
        protected long bytesToSpill() {
            return held.size();
        }

        @Override
        protected boolean spillStep() {
            if (flaw == Flaw.FREES_NOTHING) {
                return false;
            }
            if (flaw == Flaw.LOSES_A_SPILL_DURING_OUTPUT && inputEnded()) {
                held.remove().close();
            } else {
                aside.add(held.remove());
            }
            return !held.isEmpty();
        }

        @Override
        public boolean isFinished() {
            return inputEnded() && held.isEmpty() && aside.isEmpty();
        }

        @Override
        protected void release() {
            held.forEach(Block::close);
            if (flaw != Flaw.LEAKS_WHAT_IT_SPILLED) {
                aside.forEach(Block::close);
            }
        }
    }
}

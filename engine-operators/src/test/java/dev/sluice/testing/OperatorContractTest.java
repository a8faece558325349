package dev.sluice.testing;

import static dev.sluice.testing.Contracts.checkOperator;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.batch.Batch;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.operator.Operator;
import dev.sluice.operator.OperatorContext;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OperatorContractTest {
    private enum Flaw {
        NONE(""),
        GIVES_AN_EMPTY_BATCH("keeps the protocol", "gave an empty batch"),
        NEVER_FINISHES("keeps the protocol", "serial with 1 driver"),
        NEVER_ENDS_ITS_SPILL("keeps the protocol", "never answered false from spill()"),
        KEEPS_ONLY_ITS_FIRST_BATCH("batch sizes and driver counts", "in batches of 3"),
        DROPS_INPUT_WHEN_REFUSED("a refused reservation", "refusal of reservation 1"),
        LOSES_A_SPILL_DURING_OUTPUT("a spill changes no answer", "spill forced at chance"),
        LEAKS_WHEN_CLOSED_EARLY("nothing is left", "cancel at operator call"),
        THROWS_WHEN_CLOSED_EARLY("can be cancelled at any point", "not finished"),
        SWALLOWS_A_FAILED_ALLOCATION("a failed allocation fails the task", "failure of allocation");

        @SuppressWarnings("ImmutableEnumChecker")
        final String[] told;

        Flaw(String... told) {
            this.told = told;
        }
    }

    @Test
    void aSoundOperatorPassesOnOneDriverAndOnMany() {
        checkOperator(numbers().then(source -> new HoldNode(source, Flaw.NONE)));
        checkOperator(numbers().repartition().then(source -> new HoldNode(source, Flaw.NONE)));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void aFlawIsToldWithItsRuleModeAndRemedy(Flaw flaw) {
        assertThatThrownBy(() -> checkOperator(numbers().then(source -> new HoldNode(source, flaw))))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("The plan of Hold", "\nRemedy: ")
                .hasMessageContainingAll(flaw.told);
    }

    @Test
    void aPlanAssertionAlsoNamesTheRuleOfALeak() {
        PlanBuilder stoppedEarly = numbers()
                .then(source -> new HoldNode(source, Flaw.LEAKS_WHEN_CLOSED_EARLY))
                .limit(1);

        assertThatThrownBy(() -> assertPlan(stoppedEarly).returns(List.of(0)))
                .hasMessageContainingAll("nothing is left", "in batches of 3", "\nRemedy: ");
    }

    private static PlanBuilder numbers() {
        return PlanBuilder.values(
                RowType.of("n", Type.BIGINT),
                LongStream.range(0, 6).mapToObj(List::of).toList());
    }

    private record HoldNode(PlanNode source, Flaw flaw) implements PlanNode {
        @Override
        public RowType outputType() {
            return source.outputType();
        }

        @Override
        public String label() {
            return "Hold";
        }

        @Override
        public List<PlanNode> sources() {
            return List.of(source);
        }

        @Override
        public Pipeline addTo(PipelineBuilder builder) {
            return builder.compile(source).add("Hold", context -> new Hold(context, flaw));
        }
    }

    /** Keeps a copy of its input until the end. A spill only moves it aside. */
    private static final class Hold implements Operator {
        private final OperatorContext context;
        private final Flaw flaw;
        private final Queue<Batch> held = new ArrayDeque<>();
        private final Queue<Batch> aside = new ArrayDeque<>();
        private volatile int spillable;
        private Batch input;
        private boolean hadInput;
        private boolean ended;

        Hold(OperatorContext context, Flaw flaw) {
            this.context = context;
            this.flaw = flaw;
        }

        @Override
        public boolean needsInput() {
            return input == null;
        }

        @Override
        public void addInput(Batch batch) {
            input = batch;
        }

        @Override
        public void noMoreInput() {
            ended = true;
        }

        @Override
        public Batch getOutput() {
            if (input != null) {
                absorb();
            }
            Batch output = ended ? (aside.isEmpty() ? held : aside).poll() : null;
            spillable = held.size();
            if (output != null && flaw == Flaw.GIVES_AN_EMPTY_BATCH) {
                try (output) {
                    return output.select(new int[0]);
                }
            }
            return output;
        }

        private void absorb() {
            boolean granted = context.reserve(100);
            if (!granted && flaw != Flaw.DROPS_INPUT_WHEN_REFUSED) {
                return;
            }
            try (Batch batch = input) {
                input = null;
                context.reportProgress();
                if (granted && !(hadInput && flaw == Flaw.KEEPS_ONLY_ITS_FIRST_BATCH)) {
                    held.add(Batch.ofRows(context.memory(), batch.rowType(), batch.toRows()));
                }
                hadInput = true;
            } catch (SluiceException e) {
                if (flaw != Flaw.SWALLOWS_A_FAILED_ALLOCATION) {
                    throw e;
                }
            }
        }

        @Override
        public boolean isFinished() {
            return ended && held.isEmpty() && aside.isEmpty() && flaw != Flaw.NEVER_FINISHES;
        }

        @Override
        public long spillableBytes() {
            return spillable;
        }

        @Override
        public boolean spill() {
            if (ended && flaw == Flaw.LOSES_A_SPILL_DURING_OUTPUT) {
                held.forEach(Batch::close);
            } else {
                aside.addAll(held);
            }
            held.clear();
            spillable = 0;
            return flaw == Flaw.NEVER_ENDS_ITS_SPILL;
        }

        @Override
        public void close() {
            if (input != null) {
                input.close();
            }
            if (flaw != Flaw.LEAKS_WHEN_CLOSED_EARLY) {
                held.forEach(Batch::close);
                aside.forEach(Batch::close);
            }
            if (flaw == Flaw.THROWS_WHEN_CLOSED_EARLY && !isFinished()) {
                throw new IllegalStateException("not finished");
            }
        }
    }
}

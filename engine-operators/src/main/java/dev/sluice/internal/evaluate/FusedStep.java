package dev.sluice.internal.evaluate;

import dev.sluice.internal.loop.LoopRunner;
import dev.sluice.internal.loop.Operands;
import dev.sluice.internal.loop.Operation;
import dev.sluice.internal.loop.Program;
import dev.sluice.internal.loop.Value;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Computes a term whose inputs are columns in one generated loop where it can, and one operation at a time where not.
 * One thread.
 */
final class FusedStep implements Step {
    private final OperatorContext context;
    private final RowType input;
    private final Term term;
    private final Step general;
    private @Nullable Fused fused;

    /** Made for the first batch that is large enough, so that a short query pays nothing. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Fused(LoopRunner runner, int[] channels, int validRows) {}

    FusedStep(OperatorContext context, RowType input, Term term, Step general) {
        this.context = context;
        this.input = input;
        this.term = term;
        this.general = general;
    }

    @Override
    public Register evaluate(Frame frame, int[] rows, int count) {
        if (LoopRunner.pays(context.task(), count)) {
            fused = fused == null ? fuse() : fused;
            for (int i = 0; i < fused.channels.length; i++) {
                fused.runner.setInput(i, frame.column(fused.channels[i]), rows, count);
            }
            try (Register result = frame.register(term.type(), count)) {
                if (tryRun(fused, result)) {
                    return result.retain();
                }
            }
        }
        return general.evaluate(frame, rows, count);
    }

    private boolean tryRun(Fused loop, Register result) {
        Operands operands = loop.runner.operands();
        if (term.type().isFloatingPoint()) {
            operands.doubles = result.doubles();
        } else {
            operands.longs = result.longs();
        }
        operands.nulls = result.allowNulls();
        boolean ran = loop.runner.tryRun(result.size());
        if (ran && loop.runner.total(loop.validRows, 0) == result.size()) {
            result.clearNulls();
        }
        return ran;
    }

    private Fused fuse() {
        Program program = new Program();
        Translator translator = new Translator(program);
        Value value = translator.translate(term);
        program.apply(term.type().isFloatingPoint() ? Operation.STORE_DOUBLE : Operation.STORE_LONG, value.bits());
        program.apply(Operation.STORE_VALIDITY, value.valid());
        int validRows = program.total(Operation.ADD, value.valid());
        int[] channels = translator.channels(input);
        return new Fused(new LoopRunner(context, program, channels.length), channels, validRows);
    }
}

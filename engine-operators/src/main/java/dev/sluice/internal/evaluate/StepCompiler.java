package dev.sluice.internal.evaluate;

import static dev.sluice.error.ErrorCode.INTERNAL_ERROR;
import static java.util.Objects.requireNonNull;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.tuning.FastPath;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the terms of one operator into steps, one step for equal terms. One thread. */
final class StepCompiler {
    /** Each resident constant holds a batch of heap, so the constants past these are filled for each use. */
    private static final int MAX_RESIDENT_CONSTANTS = 32;

    private static final int NO_COLUMN = -1;
    private static final int SEVERAL_COLUMNS = -2;

    private final @Nullable OperatorContext context;
    private final RowType input;
    private final Map<Term, Usage> usages = new HashMap<>();
    private final List<Step> made = new ArrayList<>();
    private int constants;

    private static final class Usage {
        int count = 1;
        int channel = NO_COLUMN;

        /** The term's cost, or more than a loop may have. */
        int cost = 1;

        @Nullable
        Step step;
    }

    StepCompiler(@Nullable OperatorContext context, RowType input, List<Term> roots) {
        this.context = context;
        this.input = input;
        for (Term root : roots) {
            survey(root);
        }
    }

    /** The step for one of the roots, or for a part of one. */
    Step compile(Term term) {
        return compile(term, false);
    }

    private Step compile(Term term, boolean insideLoop) {
        Step step = plain(term, insideLoop);
        int channel = usage(term).channel;
        return channel >= 0 && term.form() != Term.Form.COLUMN && isTaken(FastPath.DICTIONARY_EVALUATION)
                ? made(new DictionaryStep(term.type(), channel, step))
                : step;
    }

    /** Every step that may come to hold pool memory. */
    List<Step> made() {
        return made;
    }

    /** Counts the uses of a term and of its parts; returns the channel of the one column that it reads, if so. */
    private int survey(Term term) {
        Usage usage = usages.get(term);
        if (usage != null) {
            usage.count++;
            return usage.channel;
        }
        usage = new Usage();
        usages.put(term, usage);
        if (term.form() == Term.Form.COLUMN) {
            usage.channel = input.indexOf(term.name());
        } else if (!term.isDeterministic()) {
            usage.channel = SEVERAL_COLUMNS;
        }
        for (Term operand : term.operands()) {
            int channel = survey(operand);
            usage.cost = Math.min(usage.cost + usage(operand).cost, Fusible.MAX_COST + 1);
            if (channel != NO_COLUMN && channel != usage.channel) {
                usage.channel = usage.channel == NO_COLUMN ? channel : SEVERAL_COLUMNS;
            }
        }
        return usage.channel;
    }

    /** Only the largest subexpression that a loop can compute gets one. */
    private Step plain(Term term, boolean insideLoop) {
        Usage usage = usage(term);
        if (usage.step == null) {
            boolean fuses = !insideLoop && usage.cost <= Fusible.MAX_COST && Fusible.isWorthALoop(term);
            boolean inLoop = insideLoop || fuses;
            List<Step> operands = new ArrayList<>();
            for (Term operand : term.operands()) {
                // Only the largest subexpression of one column looks for a dictionary.
                operands.add(usage.channel == SEVERAL_COLUMNS ? compile(operand, inLoop) : plain(operand, inLoop));
            }
            Step step = made(create(term, usage.channel, operands));
            step = fuses && context != null ? new FusedStep(context, input, term, step) : step;
            boolean shares = usage.count > 1 && !operands.isEmpty() && isTaken(FastPath.SHARED_SUBEXPRESSIONS);
            usage.step = shares ? new SharedStep(step) : step;
        }
        return usage.step;
    }

    private Step create(Term term, int channel, List<Step> operands) {
        return switch (term.form()) {
            case COLUMN -> new ColumnStep(channel);
            case CONSTANT -> new ConstantStep(term, constants++ < MAX_RESIDENT_CONSTANTS);
            case PARAMETER -> throw new SluiceException(INTERNAL_ERROR, "a parameter was not given its value");
            case CALL -> new CallStep(term, operands);
            case AND -> new LogicStep(false, operands);
            case OR -> new LogicStep(true, operands);
            case CASE -> new CaseStep(term.type(), operands);
            case COALESCE -> new CoalesceStep(term.type(), operands);
            case IN -> new InStep(term, operands.get(0));
        };
    }

    private boolean isTaken(FastPath path) {
        return context == null || path.isTaken(context.task());
    }

    private Usage usage(Term term) {
        return requireNonNull(usages.get(term));
    }

    private Step made(Step step) {
        made.add(step);
        return step;
    }
}

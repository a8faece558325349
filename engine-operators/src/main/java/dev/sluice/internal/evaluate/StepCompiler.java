package dev.sluice.internal.evaluate;

import static dev.sluice.error.ErrorCode.INTERNAL_ERROR;
import static java.util.Objects.requireNonNull;

import dev.sluice.error.SluiceException;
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

    private final RowType input;
    private final Map<Term, Usage> usages = new HashMap<>();
    private final List<Step> made = new ArrayList<>();
    private int constants;

    private static final class Usage {
        int count = 1;
        int channel = NO_COLUMN;

        @Nullable
        Step step;
    }

    StepCompiler(RowType input, List<Term> roots) {
        this.input = input;
        for (Term root : roots) {
            survey(root);
        }
    }

    /** The step for one of the roots, or for a part of one. */
    Step compile(Term term) {
        Step step = plain(term);
        int channel = usage(term).channel;
        return channel >= 0 && term.form() != Term.Form.COLUMN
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
            if (channel != NO_COLUMN && channel != usage.channel) {
                usage.channel = usage.channel == NO_COLUMN ? channel : SEVERAL_COLUMNS;
            }
        }
        return usage.channel;
    }

    private Step plain(Term term) {
        Usage usage = usage(term);
        if (usage.step == null) {
            List<Step> operands = new ArrayList<>();
            for (Term operand : term.operands()) {
                // Only the largest subexpression of one column looks for a dictionary.
                operands.add(usage.channel == SEVERAL_COLUMNS ? compile(operand) : plain(operand));
            }
            Step step = made(create(term, usage.channel, operands));
            usage.step = usage.count > 1 && !operands.isEmpty() ? new SharedStep(step) : step;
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

    private Usage usage(Term term) {
        return requireNonNull(usages.get(term));
    }

    private Step made(Step step) {
        made.add(step);
        return step;
    }
}

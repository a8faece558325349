package dev.sluice.internal.aggregate;

import dev.sluice.internal.evaluate.Evaluator;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Vector;
import dev.sluice.operator.OperatorContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The general path for the columns that a projection {@link dev.sluice.internal.project.Deferral left} to an
 * aggregation: each is computed when an accumulator first asks for it. One thread.
 */
final class Formulas {
    private final Evaluator evaluator;
    private final @Nullable Vector[] computed;
    private boolean begun;

    Formulas(OperatorContext context, StateLayout layout) {
        List<Term> formulas = layout.formulas();
        this.evaluator = new Evaluator(context, layout.inputType(), formulas);
        this.computed = new Vector[formulas.size()];
    }

    /** Borrowed until {@link #endBlock}. */
    Vector column(Block rows, int formula) {
        if (!begun) {
            evaluator.begin(rows);
            begun = true;
        }
        Vector column = computed[formula];
        if (column == null) {
            column = evaluator.vector(formula);
            computed[formula] = column;
        }
        return column;
    }

    void endBlock() {
        for (int i = 0; i < computed.length; i++) {
            Vector column = computed[i];
            if (column != null) {
                column.close();
                computed[i] = null;
            }
        }
        begun = false;
    }

    /** Frees its pool memory, which it takes again if it is used again. */
    void release() {
        evaluator.close();
    }
}

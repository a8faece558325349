package dev.sluice.internal.evaluate;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;

/**
 * Evaluates some {@link ConstantFolder folded} terms over one block after another. It allocates nothing until it is
 * used, and may be used again after it is closed, unless it has failed. One thread.
 */
public final class Evaluator implements AutoCloseable {
    private final Frame frame;
    private final List<Step> roots = new ArrayList<>();
    private final List<Step> steps;
    private int rowCount;

    public Evaluator(OperatorContext context, RowType input, List<Term> terms) {
        this(Pool.of(context.memory()), new StepCompiler(context, input, terms), terms);
    }

    /** Outside any operator, and so without generated loops. */
    public Evaluator(Pool pool, RowType input, List<Term> terms) {
        this(pool, new StepCompiler(null, input, terms), terms);
    }

    private Evaluator(Pool pool, StepCompiler compiler, List<Term> terms) {
        for (Term term : terms) {
            roots.add(compiler.compile(term));
        }
        this.frame = new Frame(pool);
        this.steps = compiler.made();
    }

    /** Moves to a block of at least one row, which the caller keeps open while it is evaluated. */
    public void begin(Block block) {
        frame.begin(block);
        rowCount = block.rowCount();
    }

    /** A new reference to the values of one term for every row. */
    public Vector vector(int term) {
        return roots.get(term).vector(frame, Rows.all(rowCount), rowCount);
    }

    /**
     * Writes those of the first {@code count} of {@code rows}, at least one, for which a term is true to {@code out},
     * which may be {@code rows}; returns how many they are.
     */
    public int select(int term, int[] rows, int count, int[] out) {
        try (Register condition = roots.get(term).evaluate(frame, rows, count)) {
            long[] flags = condition.longs();
            boolean[] nulls = condition.nulls();
            int kept = 0;
            for (int i = 0; i < count; i++) {
                out[kept] = rows[i];
                kept += (int) flags[i] & (nulls != null && nulls[i] ? 0 : 1);
            }
            return kept;
        }
    }

    @Override
    public void close() {
        steps.forEach(Step::release);
        frame.release();
    }
}

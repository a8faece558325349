package dev.sluice.internal.loop;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.tuning.FastPath;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.TaskContext;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Program} over one operator's batches, once a loop has been compiled for the way their vectors are held.
 * A run writes nothing but scratch and raises no error: where it cannot give the exact answer it returns false, and
 * the caller takes the general path for that batch. One thread.
 */
public final class LoopRunner {
    /** An operator starts the compiler only after it has seen this many rows of one shape. */
    static final int ROWS_BEFORE_COMPILING = 1 << 18;

    /** Finding the loop costs about what it saves on this many rows. */
    private static final int MIN_ROWS = 64;

    private static final int MAX_VARIANTS = 16;

    /** A run that fails is wasted, so data that often overflows is left to the general path. */
    private static final int SUCCESSES_FOR_A_FAILURE = 4;

    private static final int MAX_GROUPS_WITH_LANES = 16;

    private final OperatorContext context;
    private final Program program;
    private final boolean forced;
    private final Operands operands;
    private final Decoded[] decoded;
    private final List<Variant> variants = new ArrayList<>();
    private int credit = 4 * SUCCESSES_FOR_A_FAILURE;
    private @Nullable Loop last;

    /** The program, for one way in which its inputs are held. */
    private static final class Variant {
        final Shape shape;
        long rows;

        @Nullable
        Loop loop;

        Variant(Shape shape) {
            this.shape = shape;
        }
    }

    /** The program must be complete. */
    public LoopRunner(OperatorContext context, Program program, int inputs) {
        this.context = context;
        this.program = program;
        this.forced = isForced(context.task());
        this.operands = new Operands(program.literals(), inputs);
        this.decoded = new Decoded[inputs];
        Arrays.setAll(decoded, index -> new Decoded());
    }

    /** Whether a batch is worth a look for its loop. */
    public static boolean pays(TaskContext task, int rows) {
        return FastPath.GENERATED_LOOPS.isTaken(task, rows >= MIN_ROWS);
    }

    /** If it is, a driver compiles each loop at its first row, and a failure to compile is the task's. */
    public static boolean isForced(TaskContext task) {
        return FastPath.GENERATED_LOOPS.isTaken(task, false);
    }

    /** Sets an input to some rows of a vector of fixed width, which stays open until the run is over. */
    public void setInput(int index, Vector vector, int[] rows, int count) {
        decoded[index].set(vector, rows, count);
    }

    /** Where the program stores the result of each row. */
    public Operands operands() {
        return operands;
    }

    /** Runs over rows that are all of group 0. */
    public boolean tryRun(int rows) {
        return tryRun(rows, operands.groups, 1);
    }

    /** Runs over the inputs, given the group of each row; returns whether there are results and totals. */
    public boolean tryRun(int rows, int[] groups, int groupCount) {
        Loop loop = credit > 0 && !program.isTooLarge() ? find(groupCount > 1, rows) : null;
        if (loop == null) {
            return false;
        }
        int words = groupCount * loop.operations().size();
        boolean hasLanes = groupCount > 1 && groupCount <= MAX_GROUPS_WITH_LANES;
        clearTotals(hasLanes ? words * Operands.LANES : words);
        operands.laneStep = hasLanes ? words : 0;
        bindInputs();
        operands.rows = rows;
        operands.groups = groups;
        try {
            loop.code().accept(operands);
            mergeLanes(loop.operations());
        } catch (ArithmeticException inexact) {
            credit -= SUCCESSES_FOR_A_FAILURE;
            return false;
        }
        credit = Math.min(credit + 1, Short.MAX_VALUE);
        last = loop;
        context.count("rowsInGeneratedLoops", rows);
        return true;
    }

    /** One of the program's totals for a group, over the rows of the last run. */
    public long total(int total, int group) {
        Loop loop = requireNonNull(last);
        return operands.totals[group * loop.operations().size() + loop.slots().get(total)];
    }

    private void bindInputs() {
        for (int i = 0; i < decoded.length; i++) {
            FixedVector base = (FixedVector) decoded[i].base();
            operands.addresses[i] = base.address();
            operands.validities[i] = base.validity();
            operands.positions[i] = decoded[i].positions();
        }
    }

    private Shape.Input layoutOf(int input) {
        FixedVector base = (FixedVector) decoded[input].base();
        int[] positions = decoded[input].positions();
        int first = 0;
        while (decoded[first].positions() != positions) {
            first++;
        }
        boolean isFloat = base.type().kind() == Type.Kind.REAL;
        return new Shape.Input(
                base.width(), isFloat, base.mayHaveNulls(), Rows.isDense(positions) ? Shape.Input.DENSE : first);
    }

    private @Nullable Loop find(boolean grouped, int rows) {
        Variant variant = variantOfBatch(grouped);
        if (variant == null || variant.loop != null) {
            return variant == null ? null : variant.loop;
        }
        boolean isNew = variant.rows == 0;
        variant.rows += rows;
        boolean isLong = variant.rows >= ROWS_BEFORE_COMPILING;
        if (isNew || isLong) {
            LoopCache cache = LoopCache.of(context.task());
            variant.loop = forced ? cache.compileNow(variant.shape) : cache.find(variant.shape);
            if (variant.loop == null && isLong && cache.missed(rows)) {
                cache.compileLater(variant.shape, context.task().blockingExecutor());
            }
        }
        return variant.loop;
    }

    private @Nullable Variant variantOfBatch(boolean grouped) {
        List<Shape.Input> inputs = new ArrayList<>(decoded.length);
        for (int i = 0; i < decoded.length; i++) {
            inputs.add(layoutOf(i));
        }
        for (Variant variant : variants) {
            if (variant.shape.serves(inputs, grouped)) {
                return variant;
            }
        }
        if (variants.size() == MAX_VARIANTS) {
            return null;
        }
        Variant added = new Variant(program.shape(inputs, grouped));
        variants.add(added);
        return added;
    }

    private void clearTotals(int words) {
        if (operands.totals.length < words) {
            operands.totals = new long[Math.max(words, 2 * operands.totals.length)];
        } else {
            Arrays.fill(operands.totals, 0, words, 0);
        }
    }

    private void mergeLanes(List<Operation> operations) {
        long[] totals = operands.totals;
        int step = operands.laneStep;
        for (int i = 0; i < step; i++) {
            Operation operation = operations.get(i % operations.size());
            for (int lane = 1; lane < Operands.LANES; lane++) {
                long other = totals[i + lane * step];
                totals[i] = switch (operation) {
                    case ADD -> Math.addExact(totals[i], other);
                    case ADD_DOUBLES -> RowMath.bits(RowMath.real(totals[i]) + RowMath.real(other));
                    default -> RowMath.unsignedMax(totals[i], other);
                };
            }
        }
    }
}

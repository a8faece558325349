package dev.sluice.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.accumulate.Accumulator;
import dev.sluice.internal.accumulate.Groups;
import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.group.Words;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Selection;
import dev.sluice.internal.vector.Vector;
import dev.sluice.operator.OperatorContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The accumulators of a {@link StateLayout}, for groups that the caller numbers. They are emptied when their memory is
 * closed. Blocks that they are given are borrowed. One thread.
 */
public final class Accumulators {
    private final StateLayout layout;
    private final List<Accumulator> accumulators;
    private final Decoded decoded = new Decoded();
    private final Groups chosenGroups = new Groups();
    private final @Nullable OperatorContext context;
    private int[] chosenRows = {};
    private @Nullable FusedTotals fused;
    private @Nullable Formulas formulas;

    /** For a layout without formulas. They use no generated loop. */
    public Accumulators(GroupMemory memory, StateLayout layout) {
        this(memory, layout, null);
    }

    Accumulators(GroupMemory memory, StateLayout layout, @Nullable OperatorContext context) {
        this.context = context;
        this.layout = layout;
        this.accumulators = layout.members().stream()
                .map(member -> member.part().factory().apply(memory))
                .toList();
        memory.onClose(this::releaseFormulas);
    }

    /** Folds in rows of the input. */
    public void add(Groups groups, Block rows) {
        try {
            addEach(groups, rows, tryFused(groups, rows));
        } finally {
            if (formulas != null) {
                formulas.endBlock();
            }
        }
    }

    /** The loop that has added the rows to some accumulators, if one has. */
    private @Nullable FusedTotals tryFused(Groups groups, Block rows) {
        if (context == null || !FusedTotals.pays(context.task(), groups)) {
            return null;
        }
        fused = fused == null ? new FusedTotals(context, layout) : fused;
        return fused.tryAdd(groups, rows, accumulators) ? fused : null;
    }

    private void addEach(Groups groups, Block rows, @Nullable FusedTotals done) {
        int mask = StateLayout.NONE;
        int chosen = rows.rowCount();
        for (int i = 0; i < accumulators.size(); i++) {
            if (done != null && done.covers(i)) {
                continue;
            }
            StateLayout.Member member = layout.members().get(i);
            if (member.mask() != mask) {
                mask = member.mask();
                chosen = mask == StateLayout.NONE ? rows.rowCount() : choose(groups, column(rows, mask));
            }
            List<Vector> arguments = columns(rows, member.arguments());
            if (member.merges()) {
                mergeIntermediates(i, groups, arguments.get(0));
            } else if (chosen == rows.rowCount()) {
                accumulators.get(i).add(groups, arguments);
            } else if (chosen > 0) {
                accumulators.get(i).addSelected(chosenGroups, arguments, new Selection(chosenRows, chosen));
            }
        }
    }

    /** Folds in the rows of a state block. */
    public void merge(Groups groups, Block states) {
        for (int i = 0; i < accumulators.size(); i++) {
            accumulators
                    .get(i)
                    .merge(groups, columns(states, layout.members().get(i).states()));
        }
    }

    /** The state block of a run of groups, whose keys {@code key} makes. */
    public Block states(IntFunction<Vector> key, int from, int count) {
        List<Supplier<Vector>> columns = new ArrayList<>();
        for (int channel : layout.stateKeys) {
            columns.add(() -> key.apply(channel));
        }
        for (int i = 0; i < accumulators.size(); i++) {
            Accumulator accumulator = accumulators.get(i);
            for (int column : Rows.range(0, layout.members().get(i).states().size())) {
                columns.add(() -> accumulator.state(column, from, count));
            }
        }
        return Block.make(layout.stateType(), count, index -> columns.get(index).get());
    }

    /** Finds the rows where a mask is true, and their groups; returns how many there are. */
    private int choose(Groups groups, Vector mask) {
        int rows = mask.size();
        long[] flags = decoded.set(mask).longs();
        Words.replaceNulls(flags, decoded.nulls(), rows, 0);
        chosenRows = chosenRows.length < rows ? new int[rows] : chosenRows;
        int count = 0;
        for (int row = 0; row < rows; row++) {
            chosenRows[count] = row;
            count += (int) flags[row] & 1;
        }
        chosenGroups.select(groups, chosenRows, count);
        return count;
    }

    private void mergeIntermediates(int index, Groups groups, Vector intermediates) {
        StateLayout.Member member = layout.members().get(index);
        if (member.firstField() == StateLayout.NONE) {
            accumulators.get(index).merge(groups, List.of(intermediates));
            return;
        }
        Selection rows = new Selection(decoded.set(intermediates).positions(), intermediates.size());
        List<Vector> fields = ((RowVector) intermediates.base())
                .fields().stream()
                        .skip(member.firstField())
                        .limit(member.states().size())
                        .map(rows::applyTo)
                        .toList();
        try {
            accumulators.get(index).merge(groups, fields);
        } finally {
            fields.forEach(Vector::close);
        }
    }

    private List<Vector> columns(Block block, List<Integer> channels) {
        List<Vector> columns = new ArrayList<>(channels.size());
        for (int channel : channels) {
            columns.add(column(block, channel));
        }
        return columns;
    }

    /** The formulas are numbered on from the block's columns. */
    private Vector column(Block block, int channel) {
        int formula = channel - block.type().size();
        if (formula < 0) {
            return block.column(channel);
        }
        formulas = formulas == null ? new Formulas(requireNonNull(context), layout) : formulas;
        return formulas.column(block, formula);
    }

    private void releaseFormulas() {
        if (formulas != null) {
            formulas.release();
        }
    }
}

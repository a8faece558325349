package dev.sluice.internal.project;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.internal.evaluate.Evaluator;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.filter.RowSelector;
import dev.sluice.internal.filter.RowSelectors;
import dev.sluice.internal.tuning.FastPath;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Narrows a selection of rows one condition at a time, and passes it on without copying a value. Column filters start
 * at the front, as they are cheap and cannot fail. One thread.
 */
final class FilterOperator extends ExpressionOperator {
    private final RowType inputType;
    private final RowType outputType;
    private final int[] outputChannels;
    private final List<ColumnFilter> filters;
    private final int[] filterChannels;
    private final List<RowSelector> selectors = new ArrayList<>();
    private final Conjuncts conjuncts;
    private int[] kept = {};

    FilterOperator(
            OperatorContext context,
            RowType inputType,
            List<ColumnFilter> filters,
            List<Term> conditions,
            RowType outputType) {
        super(context, inputType, conditions);
        this.inputType = inputType;
        this.outputType = outputType;
        this.outputChannels =
                outputType.names().stream().mapToInt(inputType::indexOf).toArray();
        this.filters = filters;
        this.filterChannels = filters.stream()
                .mapToInt(filter -> inputType.indexOf(filter.column()))
                .toArray();
        List<Boolean> canFail = new ArrayList<>(Collections.nCopies(filters.size(), false));
        conditions.forEach(condition -> canFail.add(condition.canFail()));
        this.conjuncts = new Conjuncts(canFail, FastPath.CONJUNCT_REORDERING.isTaken(context.task()));
    }

    @Override
    public void initialize() {
        for (ColumnFilter filter : filters) {
            selectors.add(RowSelectors.of(filter, inputType.type(filter.column()), pool));
        }
    }

    @Override
    protected @Nullable Block process(Block block, Evaluator evaluator) {
        int total = block.rowCount();
        kept = kept.length < total ? new int[total] : kept;
        Conjuncts.Tests tests = (test, rows, size, out) -> test < selectors.size()
                ? selectors.get(test).select(block.column(filterChannels[test]), rows, size, out)
                : evaluator.select(test - selectors.size(), rows, size, out);
        int count = conjuncts.select(tests, total, kept);
        if (count == 0) {
            return null;
        }
        if (count == total) {
            return block.project(outputType, outputChannels);
        }
        try (Block columns = block.project(outputType, outputChannels)) {
            return columns.select(Arrays.copyOf(kept, count), count);
        }
    }

    @Override
    protected void release() {
        selectors.forEach(RowSelector::close);
        super.release();
    }
}

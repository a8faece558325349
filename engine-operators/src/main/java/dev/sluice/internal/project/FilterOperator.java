package dev.sluice.internal.project;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.internal.evaluate.Evaluator;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.filter.RowSelector;
import dev.sluice.internal.filter.RowSelectors;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Rows;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Narrows a selection of rows one condition at a time, and passes it on without copying a value. Column filters go
 * first, as they are cheap and cannot fail; the other conditions keep their order. One thread.
 */
final class FilterOperator extends ExpressionOperator {
    private final RowType inputType;
    private final RowType outputType;
    private final int[] outputChannels;
    private final List<ColumnFilter> filters;
    private final int[] filterChannels;
    private final List<RowSelector> selectors = new ArrayList<>();
    private final int conditionCount;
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
        this.conditionCount = conditions.size();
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
        int count = total;
        for (int i = 0; i < selectors.size() && count > 0; i++) {
            count = selectors.get(i).select(block.column(filterChannels[i]), selection(count, total), count, kept);
        }
        for (int i = 0; i < conditionCount && count > 0; i++) {
            count = evaluator.select(i, selection(count, total), count, kept);
        }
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

    private int[] selection(int count, int total) {
        return count == total ? Rows.all(total) : kept;
    }
}

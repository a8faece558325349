package dev.sluice.internal.scan;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.connector.ColumnTest;
import dev.sluice.connector.ScanContext;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.filter.RowSelectors;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.memory.MemoryPool;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.TaskContext;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one driver's scan tells its table. The driver adds run-time filters; the table may read from any thread. */
final class ScanRequest implements ScanContext {
    private final ScanSpec spec;
    private final MemoryPool memory;
    private final TaskContext task;
    private final List<RuntimeFilter> unknown;
    private volatile List<ColumnFilter> filters;

    ScanRequest(ScanSpec spec, OperatorContext context) {
        this.spec = spec;
        this.memory = context.memory();
        this.task = context.task();
        this.unknown = new ArrayList<>(spec.runtimeFilters());
        this.filters = spec.filters();
    }

    /** A request with the run-time filters that are known by now. */
    static ScanRequest polled(ScanSpec spec, OperatorContext context) {
        ScanRequest request = new ScanRequest(spec, context);
        request.poll(context);
        return request;
    }

    /** The wait for a run-time filter that is worth waiting for, if there is one. */
    @Nullable
    Blocked await(OperatorContext context) {
        for (int i = 0; i < unknown.size(); i++) {
            Blocked wait = unknown.get(i).source().await(context);
            if (wait != null) {
                return wait;
            }
        }
        return null;
    }

    /** Adds the run-time filters that have become known, and returns them. */
    List<ColumnFilter> poll(OperatorContext context) {
        if (unknown.isEmpty()) {
            return List.of();
        }
        List<ColumnFilter> all = new ArrayList<>(filters);
        int known = all.size();
        for (Iterator<RuntimeFilter> each = unknown.iterator(); each.hasNext(); ) {
            RuntimeFilter filter = each.next();
            List<ColumnFilter> arrived = filter.source().poll(context, filter.column());
            if (arrived != null) {
                all.addAll(arrived);
                each.remove();
            }
        }
        filters = List.copyOf(all);
        return all.subList(known, all.size());
    }

    @Override
    public RowType columns() {
        return spec.readType();
    }

    @Override
    public List<ColumnFilter> filters() {
        return filters;
    }

    @Override
    public ColumnTest newTest(ColumnFilter filter) {
        if (!filters.contains(filter)) {
            throw new SluiceException(INVALID_ARGUMENT, "a scan tests only its own filters");
        }
        Type type = spec.readType().type(filter.column());
        return new CheckedTest(type, RowSelectors.of(filter, type, Pool.of(memory)));
    }

    @Override
    public long limit() {
        // The table cannot count the rows that meet conditions of which it is not told.
        return spec.orders().isEmpty() ? spec.limit() : Long.MAX_VALUE;
    }

    @Override
    public MemoryPool memory() {
        return memory;
    }

    @Override
    public TaskContext task() {
        return task;
    }
}

package dev.sluice.internal.remote;

import dev.sluice.internal.operator.BlockSlicer;
import dev.sluice.internal.operator.SourceOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** One of the drivers that share the pages from other tasks. It cuts a page that is larger than this task's batches. */
final class Exchange extends SourceOperator {
    private final ExchangeClient client;
    private final BlockSlicer page;

    Exchange(OperatorContext context, ExchangeClient client) {
        super(context);
        this.client = client;
        this.page = new BlockSlicer(context.task());
    }

    @Override
    public @Nullable Blocked isBlocked() {
        return page.isEmpty() ? client.await(0) : null;
    }

    @Override
    protected @Nullable Block nextOutput() {
        if (page.isEmpty()) {
            Block next = client.take(0);
            if (next != null) {
                page.set(next);
                context.reportProgress();
            }
            client.advance(context);
        }
        return page.isEmpty() ? null : page.next();
    }

    @Override
    public boolean isFinished() {
        return page.isEmpty() && client.isDrained(0);
    }

    @Override
    protected void release() {
        page.close();
    }
}

package dev.sluice.internal.window;

import dev.sluice.expression.SortKey;
import dev.sluice.internal.exchange.LocalExchangeNode;
import dev.sluice.internal.sort.OrderByNode;
import dev.sluice.internal.sort.PartialOrderByNode;
import dev.sluice.plan.PlanNode;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the rows are divided into partitions, and ordered in each. Rows that the order leaves tied are <em>peers</em>. */
record Window(List<String> partitionKeys, List<SortKey> order) {
    /** The keys that bring each partition together and put it in order. */
    List<SortKey> sortKeys() {
        return Stream.concat(partitionKeys.stream().map(SortKey::ascending), order.stream())
                .toList();
    }

    /** The columns in which peers are equal. */
    List<String> columns() {
        return sortKeys().stream().map(SortKey::column).distinct().toList();
    }

    /** The rows of a source with each partition on one driver, together and in order. */
    PlanNode arrange(PlanNode source) {
        if (!partitionKeys.isEmpty()) {
            return new PartialOrderByNode(LocalExchangeNode.hash(source, partitionKeys), sortKeys());
        }
        return order.isEmpty() ? LocalExchangeNode.gather(source) : OrderByNode.of(source, order);
    }

    @Override
    public String toString() {
        String keys = order.stream().map(SortKey::toString).collect(Collectors.joining(", "));
        return (partitionKeys.isEmpty() ? "all rows" : "each " + String.join(", ", partitionKeys))
                + (order.isEmpty() ? "" : " by " + keys);
    }
}

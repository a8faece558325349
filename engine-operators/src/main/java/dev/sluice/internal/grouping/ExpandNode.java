package dev.sluice.internal.grouping;

import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Gives each row once for each of some copies, whose columns are chosen from the source's or are constants. No value is
 * copied. Immutable.
 */
final class ExpandNode extends UnaryNode {
    /**
     * One version of the rows. A column that it does not mention is null.
     *
     * @param columns the source's column behind each column of output
     * @param seeded whether it also has one row of only its constants, so that it has a row even for no input
     */
    record Copy(Map<String, String> columns, Map<String, Object> constants, boolean seeded) {}

    private final List<Copy> copies;

    ExpandNode(PlanNode source, List<Copy> copies, RowType outputType) {
        super(source, outputType);
        this.copies = List.copyOf(copies);
    }

    @Override
    public String label() {
        return "Expand[" + copies.size() + " times]";
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        List<String> kept =
                outputType().names().stream().filter(needed::contains).toList();
        Set<String> read = copies.stream()
                .flatMap(copy -> kept.stream().map(copy.columns::get))
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        return new ExpandNode(
                BuiltInNode.prune(source, read), copies, outputType().select(kept));
    }

    @Override
    public boolean canDrain() {
        return true;
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        return builder.compile(source).add("Expand", context -> new ExpandOperator(context, copies, outputType()));
    }
}

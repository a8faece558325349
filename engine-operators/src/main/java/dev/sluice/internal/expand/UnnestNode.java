package dev.sluice.internal.expand;

import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.internal.operator.UnaryNode;
import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Selection;
import dev.sluice.internal.vector.Vector;
import dev.sluice.operator.OperatorContext;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a row for each element of a list or entry of a map, beside the row that it came from. No value is copied. */
public final class UnnestNode extends UnaryNode {
    private final String list;
    private final String element;
    private final @Nullable String ordinal;

    private UnnestNode(PlanNode source, String list, String element, @Nullable String ordinal, RowType outputType) {
        super(source, outputType);
        this.list = list;
        this.element = element;
        this.ordinal = ordinal;
    }

    /** Adds the column {@code element} and, if it is named, the element's position from 1. */
    public static PlanNode of(PlanNode source, String list, String element, @Nullable String ordinal) {
        RowType type =
                source.outputType().and(element, source.outputType().type(list).element());
        return new UnnestNode(source, list, element, ordinal, ordinal == null ? type : type.and(ordinal, Type.BIGINT));
    }

    @Override
    public String label() {
        return "Unnest[" + list + "]";
    }

    @Override
    public PlanNode prune(Set<String> needed) {
        Set<String> read = new HashSet<>(needed);
        read.remove(element);
        read.remove(ordinal);
        read.add(list);
        RowType kept = outputType()
                .select(outputType().names().stream().filter(needed::contains).toList());
        return new UnnestNode(BuiltInNode.prune(source, read), list, element, ordinal, kept);
    }

    @Override
    public PlanNode accept(RuntimeFilter filter) {
        return source.outputType().contains(filter.column())
                ? new UnnestNode(BuiltInNode.push(source, filter), list, element, ordinal, outputType())
                : this;
    }

    @Override
    public Pipeline addTo(PipelineBuilder builder) {
        return builder.compile(source).add("Unnest", Unnest::new);
    }

    private final class Unnest extends Expand {
        private final Decoded lists = new Decoded();

        Unnest(OperatorContext context) {
            super(context);
        }

        @Override
        long[] copiesOf(Block input) {
            lists.set(input.column(input.type().indexOf(list)));
            ArrayVector base = (ArrayVector) lists.base();
            long[] lengths = new long[input.rowCount()];
            for (int row = 0; row < lengths.length; row++) {
                int position = lists.positions()[row];
                lengths[row] = base.isNull(position) ? 0 : base.lengthAt(position);
            }
            return lengths;
        }

        @Override
        Block assemble(Block input, int[] rows, long[] numbers, int count) {
            Selection parents = new Selection(rows, count);
            return Block.make(outputType(), count, channel -> {
                String name = outputType().name(channel);
                if (name.equals(element)) {
                    return elements(rows, numbers, count);
                }
                return name.equals(ordinal)
                        ? ordinals(numbers, count)
                        : parents.applyTo(input.column(input.type().indexOf(name)));
            });
        }

        private Vector elements(int[] rows, long[] numbers, int count) {
            ArrayVector base = (ArrayVector) lists.base();
            int[] positions = new int[count];
            for (int i = 0; i < count; i++) {
                positions[i] = base.startAt(lists.positions()[rows[i]]) + (int) numbers[i];
            }
            return new Selection(positions, count).applyTo(base.elements());
        }

        private Vector ordinals(long[] numbers, int count) {
            long[] fromOne = new long[count];
            for (int i = 0; i < count; i++) {
                fromOne[i] = numbers[i] + 1;
            }
            return FixedVector.ofLongs(pool, Type.BIGINT, fromOne, null, count);
        }
    }
}

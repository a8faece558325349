package dev.sluice.internal.accumulate;

import dev.sluice.expression.SortKey;
import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.Selection;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs any function over a group's rows in order, or over each different row once. The state is the rows themselves, so
 * it merges; the function only sees them when a group is finished.
 */
final class SortedInput extends ListFinishing {
    private final Pool pool;
    private final BoundFunction function;
    private final List<SortKey> order;
    private final boolean dropsRepeats;
    private final int groupCount;
    private final List<FlatVector> fields;
    private final List<Vector> arguments;
    private final SortedRanking ranking;
    private final GroupMemory memory;
    private final List<Accumulator> accumulators;
    private final Groups groups = new Groups();
    private final List<FlatVector> states = new ArrayList<>();
    // The rows that wait for the accumulators, and their groups.
    private final int[] positions;
    private final int[] ids;
    private int waiting;
    private int group;
    private int count;
    private int rank;
    private @Nullable Finishing finishing;

    private SortedInput(
            Pool pool, ArrayVector lists, BoundFunction function, List<SortKey> order, boolean dropsRepeats) {
        super(lists);
        this.pool = pool;
        this.function = function;
        this.order = order;
        this.dropsRepeats = dropsRepeats;
        this.groupCount = lists.size();
        this.fields = ((RowVector) lists.elements()).fields();
        this.arguments = List.copyOf(fields.subList(0, fields.size() - order.size()));
        this.ranking = new SortedRanking(pool, lists.elements(), this::compare);
        this.memory = new GroupMemory(pool);
        this.accumulators = function.parts().stream()
                .map(part -> part.factory().apply(memory))
                .toList();
        this.positions = new int[Math.min(STRIDE, lists.elements().size())];
        this.ids = new int[positions.length];
    }

    /** A function of {@code inputs}: the arguments of the one given, and then a value for each key of the order. */
    static BoundFunction around(BoundFunction function, List<Type> inputs, List<SortKey> order, boolean dropsRepeats) {
        List<String> names =
                IntStream.range(0, inputs.size()).mapToObj(i -> "input" + i).toList();
        return BoundFunction.inSteps(
                function.resultType(),
                List.of(ValueLists.ofAll(Type.struct(RowType.of(names, inputs)))),
                (pool, states) -> new SortedInput(pool, (ArrayVector) states.get(0), function, order, dropsRepeats));
    }

    /** The inputs that give this intermediate type, if any do. */
    static List<Type> inputsBehind(Type intermediate) {
        Type row = ValueLists.elementBehind(intermediate);
        return row != null && row.kind() == Type.Kind.STRUCT ? row.fields().types() : List.of();
    }

    @Override
    void start(int nextGroup, int from, int length) {
        group = nextGroup;
        count = length;
        rank = 0;
        if (length > 0) {
            ranking.start(from, length);
        }
    }

    @Override
    boolean advance() {
        if (count > 0 && !ranking.advanceTo(count - 1)) {
            return false;
        }
        for (int stop = rank + Math.min(STRIDE, count - rank); rank < stop; rank++) {
            int position = ranking.positionAt(rank);
            if (!dropsRepeats || rank == 0 || compare(ranking.positionAt(rank - 1), position) != 0) {
                positions[waiting] = position;
                ids[waiting++] = group;
                if (waiting == positions.length) {
                    addWaiting();
                }
            }
        }
        return rank == count;
    }

    @Override
    @Nullable
    Vector results() {
        if (finishing == null) {
            addWaiting();
            for (int part = 0; part < accumulators.size(); part++) {
                for (int column = 0; column < function.parts().get(part).state().size(); column++) {
                    states.add(accumulators.get(part).state(column, 0, groupCount));
                }
            }
            memory.close();
            finishing = function.finisher().start(pool, function.resultType(), states);
        }
        return finishing.step();
    }

    @Override
    public void close() {
        if (finishing != null) {
            finishing.close();
        }
        states.forEach(FlatVector::close);
        memory.close();
        ranking.close();
    }

    private void addWaiting() {
        groups.set(ids, waiting, groupCount, groupCount);
        Selection rows = new Selection(positions, waiting);
        for (int part = 0; waiting > 0 && part < accumulators.size(); part++) {
            accumulators
                    .get(part)
                    .addSelected(groups, function.parts().get(part).choose(arguments), rows);
        }
        waiting = 0;
    }

    /** By the order, and then by the arguments if equal rows have to be neighbours. */
    private int compare(int left, int right) {
        for (int i = 0; i < order.size(); i++) {
            FlatVector key = fields.get(arguments.size() + i);
            int sign = Ordering.compare(key, left, key, right);
            if (sign != 0) {
                boolean hasNull = key.isNull(left) || key.isNull(right);
                return (hasNull ? order.get(i).isNullsFirst() : order.get(i).isDescending()) ? -sign : sign;
            }
        }
        int sign = 0;
        for (int i = 0; dropsRepeats && sign == 0 && i < arguments.size(); i++) {
            sign = Ordering.compare(fields.get(i), left, fields.get(i), right);
        }
        return sign;
    }
}

package dev.sluice.internal.aggregate;

import dev.sluice.internal.accumulate.BoundFunction;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Selection;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The columns of a <em>state block</em>, the form in which groups move inside an aggregation: the keys, then the state
 * of each accumulator, with no structs. It converts intermediate values to that form, and that form to output. Immutable.
 */
final class StateLayout {
    /** An accumulator, with the input columns that it reads and the columns of a state block that it has. */
    record Member(BoundFunction.Part part, List<Integer> arguments, List<Integer> states) {}

    /** What a column of output is made from. */
    private record Output(Call call, int inputChannel, List<Integer> states) {}

    /** The keys' columns in the input, and in a state block. Never written to. */
    final int[] inputKeys;

    final int[] stateKeys;

    private final boolean readsIntermediates;
    private final RowType outputType;
    private final RowType stateType;
    private final List<Member> members;
    private final List<Output> outputs = new ArrayList<>();

    StateLayout(RowType input, List<String> keys, List<Call> calls, boolean readsIntermediates, RowType outputType) {
        this.readsIntermediates = readsIntermediates;
        this.outputType = outputType;
        this.inputKeys = keys.stream().mapToInt(input::indexOf).toArray();
        this.stateKeys = Rows.range(0, keys.size());
        List<Type> types = new ArrayList<>(input.select(keys).types());
        Map<List<Object>, Member> shared = new LinkedHashMap<>();
        for (Call call : calls) {
            List<Integer> arguments = call.inputs().stream().map(input::indexOf).toList();
            List<Integer> states = new ArrayList<>();
            for (BoundFunction.Part part : call.function().parts()) {
                Member member = shared.computeIfAbsent(List.of(part.state(), arguments), key -> {
                    int first = types.size();
                    types.addAll(part.state().types());
                    return new Member(
                            part,
                            arguments,
                            IntStream.range(first, types.size()).boxed().toList());
                });
                states.addAll(member.states());
            }
            outputs.add(new Output(call, readsIntermediates ? arguments.get(0) : -1, states));
        }
        this.members = List.copyOf(shared.values());
        this.stateType = RowType.of(
                IntStream.range(0, types.size()).mapToObj(Integer::toString).toList(), types);
    }

    RowType stateType() {
        return stateType;
    }

    List<Type> keyTypes() {
        return stateType.types().subList(0, stateKeys.length);
    }

    List<Member> members() {
        return members;
    }

    boolean readsIntermediates() {
        return readsIntermediates;
    }

    /** The state block that rows of intermediate values stand for. */
    Block fromIntermediates(Block input) {
        // No two aggregates read one column, so none share an accumulator and their states follow each other.
        List<Supplier<Vector>> columns = new ArrayList<>();
        for (int channel : inputKeys) {
            columns.add(input.column(channel)::retain);
        }
        for (Output output : outputs) {
            Vector column = input.column(output.inputChannel());
            if (output.call().function().hasPlainState()) {
                columns.add(column::retain);
            } else {
                Selection rows = new Selection(new Decoded().set(column).positions(), input.rowCount());
                ((RowVector) column.base()).fields().forEach(field -> columns.add(() -> rows.applyTo(field)));
            }
        }
        return Block.make(
                stateType, input.rowCount(), index -> columns.get(index).get());
    }

    Block toIntermediates(Block states) {
        return Block.make(outputType, states.rowCount(), index -> {
            if (index < stateKeys.length) {
                return states.column(index).retain();
            }
            Output output = outputs.get(index - stateKeys.length);
            List<FlatVector> fields = statesOf(output, states);
            fields.forEach(FlatVector::retain);
            return output.call().function().hasPlainState()
                    ? fields.get(0)
                    : new RowVector(outputType.type(index), states.rowCount(), null, fields);
        });
    }

    Block toResults(Pool pool, Block states) {
        return Block.make(outputType, states.rowCount(), index -> {
            if (index < stateKeys.length) {
                return states.column(index).retain();
            }
            Output output = outputs.get(index - stateKeys.length);
            return output.call().function().finisher().finish(pool, outputType.type(index), statesOf(output, states));
        });
    }

    /** Borrowed from a block that accumulators made, whose states are therefore flat. */
    private static List<FlatVector> statesOf(Output output, Block states) {
        return output.states().stream()
                .map(column -> (FlatVector) states.column(column))
                .toList();
    }
}

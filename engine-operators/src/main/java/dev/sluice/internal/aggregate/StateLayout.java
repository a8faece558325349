package dev.sluice.internal.aggregate;

import dev.sluice.internal.accumulate.BoundFunction;
import dev.sluice.internal.accumulate.Finishing;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The columns of a <em>state block</em>, the form in which groups move inside an aggregation: the keys, then the state
 * of each accumulator. It converts that form to output. Immutable.
 */
public final class StateLayout {
    static final int NONE = -1;

    /**
     * An accumulator, with the input columns that it reads and the columns of a state block that it has.
     *
     * @param mask the boolean column that chooses its rows, or {@link #NONE}
     * @param firstField where its state starts in the structs that it merges, or {@link #NONE} if it reads no struct
     */
    record Member(
            BoundFunction.Part part,
            List<Integer> arguments,
            int mask,
            boolean merges,
            int firstField,
            List<Integer> states) {}

    /** What a column of output is made from. */
    private record Output(Call call, List<Integer> states) {}

    /** The keys' columns in the input, and in a state block. Never written to. */
    final int[] inputKeys;

    final int[] stateKeys;

    private final boolean givesIntermediates;
    private final boolean keepsValues;
    private final RowType inputType;
    private final List<Term> formulas;
    private final RowType outputType;
    private final RowType stateType;
    private final List<Member> members;
    private final List<Output> outputs = new ArrayList<>();

    /** For an output of the keys and then, for each call, its result or else its intermediate value. */
    public StateLayout(RowType input, List<String> keys, List<Call> calls, boolean givesIntermediates) {
        this(input, Map.of(), keys, calls, givesIntermediates);
    }

    /** The calls may also read formulas over the input, as columns that follow its own. */
    StateLayout(
            RowType inputType,
            Map<String, Term> formulas,
            List<String> keys,
            List<Call> calls,
            boolean givesIntermediates) {
        this.inputType = inputType;
        this.formulas = List.copyOf(formulas.values());
        RowType input = formulas.isEmpty()
                ? inputType
                : inputType.and(RowType.of(
                        List.copyOf(formulas.keySet()),
                        this.formulas.stream().map(Term::type).toList()));
        this.givesIntermediates = givesIntermediates;
        this.outputType = outputType(input, keys, calls, givesIntermediates);
        this.inputKeys = keys.stream().mapToInt(input::indexOf).toArray();
        this.stateKeys = Rows.range(0, keys.size());
        List<Type> types = new ArrayList<>(input.select(keys).types());
        Map<List<Object>, Member> shared = new LinkedHashMap<>();
        for (Call call : calls) {
            List<Integer> inputs = call.inputs().stream().map(input::indexOf).toList();
            int mask = call.mask() == null ? NONE : input.indexOf(call.mask());
            List<Integer> states = new ArrayList<>();
            for (BoundFunction.Part part : call.function().parts()) {
                List<Integer> arguments = call.merges() ? inputs : part.choose(inputs);
                int firstField = call.merges() && !call.function().hasPlainState() ? states.size() : NONE;
                Member member = shared.computeIfAbsent(List.of(part.kind(), arguments, mask, call.merges()), key -> {
                    int first = types.size();
                    types.addAll(part.state().types());
                    List<Integer> own =
                            IntStream.range(first, types.size()).boxed().toList();
                    return new Member(part, arguments, mask, call.merges(), firstField, own);
                });
                states.addAll(member.states());
            }
            outputs.add(new Output(call, states));
        }
        this.members = List.copyOf(shared.values());
        this.stateType = RowType.of(
                IntStream.range(0, types.size()).mapToObj(Integer::toString).toList(), types);
        this.keepsValues = types.stream().skip(keys.size()).anyMatch(type -> type.kind() == Type.Kind.LIST);
    }

    public static RowType outputType(RowType input, List<String> keys, List<Call> calls, boolean givesIntermediates) {
        List<Type> types = calls.stream()
                .map(Call::function)
                .map(givesIntermediates ? BoundFunction::intermediateType : BoundFunction::resultType)
                .toList();
        return input.select(keys).and(RowType.of(calls.stream().map(Call::name).toList(), types));
    }

    public RowType stateType() {
        return stateType;
    }

    /** The output for a state block, which it borrows, in one call however large the groups are. */
    public Block toOutput(Pool pool, Block states) {
        return Block.make(outputType, states.rowCount(), column -> {
            try (Finishing finishing = start(pool, states, column)) {
                return finishing.complete();
            }
        });
    }

    RowType inputType() {
        return inputType;
    }

    List<Term> formulas() {
        return formulas;
    }

    /** The column or formula that members read at a channel. */
    Term term(int channel) {
        return channel < inputType.size()
                ? Term.column(inputType.name(channel), inputType.type(channel))
                : formulas.get(channel - inputType.size());
    }

    RowType outputType() {
        return outputType;
    }

    /** Whether a state is a list, which may grow with each row of its group. */
    boolean keepsValues() {
        return keepsValues;
    }

    List<Type> keyTypes() {
        return stateType.types().subList(0, stateKeys.length);
    }

    List<Member> members() {
        return members;
    }

    /** Starts on a column of output. The block must stay open meanwhile, and its states be flat. */
    Finishing start(Pool pool, Block states, int column) {
        if (column < stateKeys.length) {
            return states.column(column)::retain;
        }
        Output output = outputs.get(column - stateKeys.length);
        BoundFunction function = output.call().function();
        List<FlatVector> fields = output.states().stream()
                .map(channel -> (FlatVector) states.column(channel))
                .toList();
        if (!givesIntermediates) {
            return function.finisher().start(pool, function.resultType(), fields);
        }
        return () -> {
            fields.forEach(FlatVector::retain);
            return function.hasPlainState()
                    ? fields.get(0)
                    : new RowVector(outputType.type(column), states.rowCount(), null, fields);
        };
    }
}

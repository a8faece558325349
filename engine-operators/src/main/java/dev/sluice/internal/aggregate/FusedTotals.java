package dev.sluice.internal.aggregate;

import dev.sluice.internal.accumulate.Accumulator;
import dev.sluice.internal.accumulate.Groups;
import dev.sluice.internal.accumulate.Total;
import dev.sluice.internal.evaluate.Fusible;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.evaluate.Translator;
import dev.sluice.internal.loop.LoopRunner;
import dev.sluice.internal.loop.Operation;
import dev.sluice.internal.loop.Program;
import dev.sluice.internal.loop.Value;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Rows;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.TaskContext;
import dev.sluice.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Computes the arguments of an aggregation's sums, counts and extremes and totals them, all in one generated loop. The
 * totals reach the accumulators only once the whole batch has come out exact. One thread.
 */
final class FusedTotals {
    /** The totals are on the heap, and should stay in the nearest cache. */
    private static final int MAX_GROUPS = 1024;

    private static final int MIN_ROWS_PER_GROUP = 8;

    private final LoopRunner runner;
    private final int[] channels;

    /** By the index of the member. */
    private final Map<Integer, Total.Numbers> fused = new LinkedHashMap<>();

    FusedTotals(OperatorContext context, StateLayout layout) {
        Program program = new Program();
        Translator translator = new Translator(program);
        for (int i = 0; i < layout.members().size() && program.isHalfEmpty(); i++) {
            StateLayout.Member member = layout.members().get(i);
            Total total = member.part().total();
            List<Term> arguments = member.arguments().stream().map(layout::term).toList();
            Term argument = arguments.isEmpty() ? Term.constant(true, Type.BOOLEAN) : arguments.get(0);
            if (total != null && !member.merges() && Fusible.isWord(argument.type())) {
                Value value = translator.translate(argument);
                if (member.mask() != StateLayout.NONE) {
                    int chosen = program.isTrue(translator.translate(layout.term(member.mask())));
                    value = new Value(value.bits(), program.apply(Operation.AND, value.valid(), chosen));
                }
                fused.put(i, total.addTo(program, value, argument.type()));
            }
        }
        this.channels = translator.channels(layout.inputType());
        this.runner = new LoopRunner(context, program, channels.length);
    }

    static boolean pays(TaskContext task, Groups groups) {
        return groups.total() <= MAX_GROUPS
                && LoopRunner.pays(task, groups.rows())
                && (groups.total() * MIN_ROWS_PER_GROUP <= groups.rows() || LoopRunner.isForced(task));
    }

    /** Adds the rows to each accumulator that it {@link #covers}, or returns false and adds them to none. */
    boolean tryAdd(Groups groups, Block rows, List<Accumulator> accumulators) {
        int count = rows.rowCount();
        for (int i = 0; i < channels.length; i++) {
            runner.setInput(i, rows.column(channels[i]), Rows.all(count), count);
        }
        // Rows are counted faster without a loop.
        if (channels.length == 0 || !runner.tryRun(count, groups.ids(), groups.total())) {
            return false;
        }
        fused.forEach((member, numbers) ->
                ((Total.Taker) accumulators.get(member)).addTotals(groups, new Total.Results(runner, numbers)));
        return true;
    }

    boolean covers(int member) {
        return fused.containsKey(member);
    }
}

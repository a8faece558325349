package dev.sluice.internal.accumulate;

import dev.sluice.internal.loop.LoopRunner;
import dev.sluice.internal.loop.Operation;
import dev.sluice.internal.loop.Program;
import dev.sluice.internal.loop.Value;
import dev.sluice.type.Type;

/** How a generated loop reduces a batch to one word for each group, for an accumulator that is a {@link Taker}. */
public enum Total {
    COUNT,
    SUM,
    /** The greatest inverted {@link dev.sluice.internal.group.Words word}, with its sign bit flipped. */
    MIN,
    /** The greatest word, with its sign bit flipped. */
    MAX;

    /** An accumulator that takes a batch as its totals, in place of its rows. */
    public interface Taker {
        void addTotals(Groups groups, Results totals);
    }

    /** Where a loop leaves a total, and the count of the values in it. */
    public record Numbers(int value, int count) {}

    /** The totals of the runner's last batch. */
    public record Results(LoopRunner runner, Numbers numbers) {
        /** It is 0 for a group without values. */
        long value(int group) {
            return runner.total(numbers.value, group);
        }

        long count(int group) {
            return runner.total(numbers.count, group);
        }
    }

    /** Has a program total the values that are not null. */
    public Numbers addTo(Program program, Value value, Type type) {
        int count = program.total(Operation.ADD, value.valid());
        if (this == COUNT) {
            return new Numbers(count, count);
        }
        int word = value.bits();
        Operation operation = type.isFloatingPoint() ? Operation.ADD_DOUBLES : Operation.ADD;
        if (this != SUM) {
            int key = type.isFloatingPoint() ? program.apply(Operation.ORDER_KEY, word) : word;
            word = program.apply(Operation.XOR, key, program.constant(this == MAX ? Long.MIN_VALUE : Long.MAX_VALUE));
            operation = Operation.UNSIGNED_MAX;
        }
        int wordOrZero = program.apply(Operation.SELECT, value.valid(), word, program.constant(0));
        return new Numbers(program.total(operation, wordOrZero), count);
    }
}

package dev.sluice.internal.loop;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a loop does with each row: instructions without branches, each known by its number, and totals of some of them.
 * Equal instructions are one. It holds operations and numbers alone, so no text of a user's can reach the source. One
 * thread.
 */
public final class Program {
    /** HotSpot compiles no method of over 8,000 bytes, and stops inlining at as many. */
    private static final int MAX_SIZE = 192;

    /** Operands that the operation does not have are 0. */
    record Instruction(Operation operation, long first, int second, int third) {}

    /** A total starts at 0, and the operation combines it with each row's value. */
    record Total(Operation operation, int value) {}

    private final List<Instruction> instructions = new ArrayList<>();
    private final Map<Instruction, Integer> numbers = new HashMap<>();
    private final List<Total> totals = new ArrayList<>();
    private final List<Long> literals = new ArrayList<>();

    /** A number that is written into the source, and so must not be a user's. */
    public int constant(long value) {
        return add(new Instruction(Operation.CONSTANT, value, 0, 0));
    }

    /** A number that is passed to the loop, so that queries which differ only in these share it. */
    public int literal(long value) {
        literals.add(value);
        return add(new Instruction(Operation.LITERAL, literals.size() - 1, 0, 0));
    }

    /** The row's value in one of the vectors that the loop is given. */
    public Value input(int index) {
        return new Value(apply(Operation.INPUT, index), apply(Operation.INPUT_IS_VALID, index));
    }

    public int apply(Operation operation, int operand) {
        return apply(operation, operand, 0, 0);
    }

    public int apply(Operation operation, int left, int right) {
        return apply(operation, left, right, 0);
    }

    public int apply(Operation operation, int first, int second, int third) {
        return add(new Instruction(operation, first, second, third));
    }

    /** Whether a boolean is true, and so not null. */
    public int isTrue(Value condition) {
        return apply(Operation.AND, condition.valid(), condition.bits());
    }

    /**
     * Adds a total for each group, and returns its number.
     *
     * @param operation {@code ADD}, {@code ADD_DOUBLES} or {@code UNSIGNED_MAX}
     */
    public int total(Operation operation, int value) {
        Total total = new Total(operation, value);
        if (!totals.contains(total)) {
            totals.add(total);
        }
        return totals.indexOf(total);
    }

    /** Whether there is room for about as much again. */
    public boolean isHalfEmpty() {
        return size() <= MAX_SIZE / 2;
    }

    boolean isTooLarge() {
        return size() > MAX_SIZE;
    }

    Shape shape(List<Shape.Input> inputs, boolean grouped) {
        return new Shape(List.copyOf(instructions), List.copyOf(totals), inputs, grouped);
    }

    long[] literals() {
        return literals.stream().mapToLong(Long::longValue).toArray();
    }

    private int size() {
        return instructions.size() + totals.size();
    }

    private int add(Instruction instruction) {
        return numbers.computeIfAbsent(instruction, added -> {
            instructions.add(added);
            return instructions.size() - 1;
        });
    }
}

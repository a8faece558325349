package dev.sluice.internal.loop;

import static dev.sluice.error.ErrorCode.INTERNAL_ERROR;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;

/** Writes the Java source of a {@link Shape}, and compiles it in a class loader of its own. One thread. */
final class LoopWriter {
    private static final String TRUE = "1L";
    private static final String CLASS = """
            import %s;
            import %s;
            import %s;
            import %s;
            public final class GeneratedLoop implements java.util.function.Consumer {
            public void accept(Object given) {
            Operands operands = (Operands) given;
            int[] groups = operands.groups;
            long[] totals = operands.totals;
            int laneStep = operands.laneStep;
            long[] longs = operands.longs;
            double[] doubles = operands.doubles;
            boolean[] nulls = operands.nulls;
            %s
            for (int i = 0, rows = operands.rows; i < rows; i++) {
            %s}
            %s}
            }
            """;

    /** A total of a variable. */
    private record Slot(Operation operation, String value) {}

    private final Shape shape;
    private final StringBuilder before = new StringBuilder();
    private final StringBuilder eachRow = new StringBuilder();
    private final StringBuilder after = new StringBuilder();

    /** The variable or constant that holds each instruction's value. */
    private final List<String> values = new ArrayList<>();

    private final List<Slot> slots = new ArrayList<>();
    private final List<Integer> slotOfTotal = new ArrayList<>();

    LoopWriter(Shape shape) {
        this.shape = shape;
        for (int input = 0; input < shape.inputs().size(); input++) {
            line(before, "long address%1$s = operands.addresses[%1$s]".formatted(input));
            line(before, "long validity%1$s = operands.validities[%1$s]".formatted(input));
            line(before, "int[] positions%1$s = operands.positions[%1$s]".formatted(input));
        }
        shape.instructions().forEach(instruction -> values.add(write(instruction)));
        for (Program.Total total : shape.totals()) {
            Slot slot = new Slot(total.operation(), values.get(total.value()));
            if (!slots.contains(slot)) {
                slots.add(slot);
            }
            slotOfTotal.add(slots.indexOf(slot));
        }
        if (shape.grouped()) {
            writeGroupedTotals();
        } else {
            writeTotals();
        }
    }

    String source() {
        return CLASS.formatted(
                Memory.class.getName(),
                Ordering.class.getName(),
                Operands.class.getName(),
                RowMath.class.getName(),
                before,
                eachRow,
                after);
    }

    @SuppressWarnings("unchecked") // The compiler knows no generics.
    Loop compile() {
        try {
            SimpleCompiler compiler = new SimpleCompiler();
            compiler.setParentClassLoader(Operands.class.getClassLoader());
            compiler.cook(source());
            Class<?> compiled = compiler.getClassLoader().loadClass("GeneratedLoop");
            return new Loop(
                    (Consumer<Operands>) compiled.getConstructor().newInstance(),
                    List.copyOf(slotOfTotal),
                    slots.stream().map(Slot::operation).toList());
        } catch (CompileException | ReflectiveOperationException e) {
            throw new SluiceException(INTERNAL_ERROR, "a generated loop does not compile: " + e.getMessage(), e);
        }
    }

    private String write(Program.Instruction instruction) {
        Operation operation = instruction.operation();
        int first = (int) instruction.first();
        return switch (operation) {
            case CONSTANT -> operation.source(instruction.first());
            case LITERAL -> {
                line(before, "long %s = operands.literals[%s]".formatted(operation.source(first), first));
                yield operation.source(first);
            }
            case INPUT -> variable(load(first));
            case INPUT_IS_VALID ->
                shape.inputs().get(first).nullable()
                        ? variable("RowMath.bitAt(validity%s, %s)".formatted(first, position(first)))
                        : TRUE;
            default ->
                apply(operation, values.get(first), values.get(instruction.second()), values.get(instruction.third()));
        };
    }

    /** The handling of nulls drops out here for inputs that have none, which leaves their counts equal. */
    private String apply(Operation operation, String first, String second, String third) {
        if (operation.stores()) {
            line(eachRow, operation.source(first));
            return "";
        }
        if (operation == Operation.AND && (first.equals(TRUE) || second.equals(TRUE))) {
            return first.equals(TRUE) ? second : first;
        }
        if (operation == Operation.OR && first.equals(TRUE)) {
            return TRUE;
        }
        if (operation == Operation.SELECT && (first.equals(TRUE) || second.equals(third))) {
            return second;
        }
        return variable(operation.source(first, second, third));
    }

    private String load(int index) {
        Shape.Input input = shape.inputs().get(index);
        String read = switch (input.width()) {
            case 1 -> "Memory.byteAt(%s)";
            case 2 -> "Memory.shortAt(%s)";
            case 4 -> input.isFloat() ? "RowMath.bits(Float.intBitsToFloat(Memory.intAt(%s)))" : "Memory.intAt(%s)";
            case 8 -> "Memory.longAt(%s)";
            default -> "RowMath.narrowedAt(%s)";
        };
        return read.formatted("address" + index + ", " + position(index));
    }

    private String position(int index) {
        int positions = shape.inputs().get(index).positions();
        return positions == Shape.Input.DENSE ? "i" : "positions" + positions + "[i]";
    }

    private void writeGroupedTotals() {
        line(eachRow, "int at = groups[i] * %s + (i & %s) * laneStep".formatted(slots.size(), Operands.LANES - 1));
        for (int i = 0; i < slots.size(); i++) {
            combine("totals[at + " + i + "]", slots.get(i));
        }
    }

    private void writeTotals() {
        for (int i = 0; i < slots.size(); i++) {
            Slot slot = slots.get(i);
            if (slot.operation() == Operation.ADD_DOUBLES) {
                // As bits it would move between two kinds of register for each row.
                line(before, "double total%s = 0".formatted(i));
                line(eachRow, "total%s += RowMath.real(%s)".formatted(i, slot.value()));
                line(after, "totals[%1$s] = RowMath.bits(total%1$s)".formatted(i));
            } else {
                line(before, "long total%s = 0L".formatted(i));
                combine("total" + i, slot);
                line(after, "totals[%1$s] = total%1$s".formatted(i));
            }
        }
    }

    private void combine(String total, Slot slot) {
        // No batch has rows enough for a count to overflow.
        boolean counts = slot.equals(new Slot(Operation.ADD, TRUE));
        line(
                eachRow,
                "%s = %s"
                        .formatted(
                                total,
                                counts ? total + " + 1L" : slot.operation().source(total, slot.value())));
    }

    private String variable(String expression) {
        String name = "value" + values.size();
        line(eachRow, "long %s = %s".formatted(name, expression));
        return name;
    }

    private static void line(StringBuilder part, String statement) {
        part.append(statement).append(";\n");
    }
}

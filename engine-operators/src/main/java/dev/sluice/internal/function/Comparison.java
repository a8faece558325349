package dev.sluice.internal.function;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.function.kernel.Coercions;
import dev.sluice.internal.function.kernel.Decimals;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.vector.Int128;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The comparison operators, for every type. Each is "equal" or "less", perhaps with its operands swapped and its
 * answer inverted. Exact numbers compare by value whatever their scales, so a comparison never overflows.
 */
enum Comparison implements Definition, Kernel {
    EQUAL(true, false, false),
    NOT_EQUAL(true, false, true),
    LESS(false, false, false),
    GREATER_OR_EQUAL(false, false, true),
    GREATER(false, true, false),
    LESS_OR_EQUAL(false, true, true);

    private final boolean equality;
    private final boolean swapped;
    private final long inversion;

    Comparison(boolean equality, boolean swapped, boolean inverted) {
        this.equality = equality;
        this.swapped = swapped;
        this.inversion = inverted ? 1 : 0;
    }

    @Override
    public Term bind(String name, List<Term> arguments) {
        Definition.requireCount(name, arguments, 2);
        Type common = Coercions.common(arguments);
        List<Term> operands = new ArrayList<>(2);
        for (Term argument : arguments) {
            if (common.isFloatingPoint()) {
                operands.add(Coercions.toFloatingPoint(argument));
            } else if (common.isNumeric()) {
                operands.add(Coercions.constantAtScale(argument, common.scale()));
            } else {
                operands.add(Coercions.to(common, argument));
            }
        }
        return Term.call(name, Type.BOOLEAN, operands, this);
    }

    @Override
    public void apply(Invocation call) {
        Register left = call.argument(swapped ? 1 : 0);
        Register right = call.argument(swapped ? 0 : 1);
        long[] out = call.result().longs();
        int count = call.count();
        int scale = Math.max(left.type().scale(), right.type().scale());
        try (Register leftRoom = call.scratch();
                Register rightRoom = call.scratch()) {
            long[] leftKeys = keys(left, scale, leftRoom, count);
            long[] rightKeys = keys(right, scale, rightRoom, count);
            if (leftKeys != null && rightKeys != null) {
                if (equality) {
                    equal(leftKeys, rightKeys, inversion, out, count);
                } else {
                    less(leftKeys, rightKeys, inversion, out, count);
                }
            } else if (Layout.of(left.type()) == Layout.BYTES) {
                compareStrings(left, right, out, count);
            } else {
                for (int i = 0; i < count; i++) {
                    out[i] = call.result().isNull(i) ? 0 : answer(order(left, right, i));
                }
            }
        }
    }

    /** Longs that order as the values do; null if there are none. */
    private static long @Nullable [] keys(Register values, int scale, Register room, int count) {
        return switch (Layout.of(values.type())) {
            case LONG, WIDE_DECIMAL ->
                Decimals.scaledUp(values, scale - values.type().scale(), room, count);
            case DOUBLE -> {
                double[] doubles = values.doubles();
                long[] keys = room.longs();
                for (int i = 0; i < count; i++) {
                    keys[i] = Ordering.key(doubles[i]);
                }
                yield keys;
            }
            default -> null;
        };
    }

    /** In arithmetic, as is {@link #less}: the JIT may compile a conditional to a branch, which would mispredict. */
    private static void equal(long[] left, long[] right, long inversion, long[] out, int count) {
        for (int i = 0; i < count; i++) {
            long difference = left[i] ^ right[i];
            out[i] = ((~difference & (difference - 1)) >>> 63) ^ inversion;
        }
    }

    /** The sign of the difference, corrected where the subtraction overflows. */
    private static void less(long[] left, long[] right, long inversion, long[] out, int count) {
        for (int i = 0; i < count; i++) {
            long a = left[i];
            long b = right[i];
            long difference = a - b;
            out[i] = ((difference ^ ((a ^ b) & (a ^ difference))) >>> 63) ^ inversion;
        }
    }

    private void compareStrings(Register left, Register right, long[] out, int count) {
        long[] leftAddresses = left.longs();
        long[] rightAddresses = right.longs();
        int[] leftLengths = left.ints();
        int[] rightLengths = right.ints();
        if (equality) {
            for (int i = 0; i < count; i++) {
                int length = leftLengths[i];
                boolean equal = length == rightLengths[i] && Bytes.equal(leftAddresses[i], rightAddresses[i], length);
                out[i] = (equal ? 1 : 0) ^ inversion;
            }
        } else {
            for (int i = 0; i < count; i++) {
                out[i] = answer(Bytes.compare(leftAddresses[i], leftLengths[i], rightAddresses[i], rightLengths[i]));
            }
        }
    }

    private long answer(int order) {
        return ((equality ? order == 0 : order < 0) ? 1 : 0) ^ inversion;
    }

    static int order(Register left, Register right, int row) {
        Layout layout = Layout.of(left.type());
        if (!layout.isFixed()) {
            return Ordering.compare(left.vectors()[row], left.ints()[row], right.vectors()[row], right.ints()[row]);
        }
        if (left.type().scale() != right.type().scale()) {
            return Decimals.get(left, row).compareTo(Decimals.get(right, row));
        }
        long leftHigh = left.highAt(row);
        long rightHigh = right.highAt(row);
        long leftLow = left.longs()[row];
        long rightLow = right.longs()[row];
        return layout == Layout.INTERVAL
                ? Int128.compare(
                        Ordering.intervalDays(leftHigh, leftLow),
                        Ordering.intervalMicros(leftHigh),
                        Ordering.intervalDays(rightHigh, rightLow),
                        Ordering.intervalMicros(rightHigh))
                : Int128.compare(leftHigh, leftLow, rightHigh, rightLow);
    }
}

package dev.sluice.internal.function.math;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.function.kernel.Coercions;
import dev.sluice.internal.function.kernel.Decimals;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.internal.function.kernel.Kernels;
import dev.sluice.internal.function.kernel.LongLoops;
import dev.sluice.internal.function.kernel.RowKernels;
import dev.sluice.internal.vector.Layout;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** The ways to round a number. A decimal loses the places that are rounded off, and gains a digit for the carry. */
enum Rounding implements Definition {
    FLOOR,
    CEILING,
    NEAREST,
    TOWARD_ZERO;

    private static final int MAX_PLACES = 400;

    @Override
    public Term bind(String name, List<Term> arguments) {
        int most = this == FLOOR || this == CEILING ? 1 : 2;
        if (arguments.isEmpty()
                || arguments.size() > most
                || !arguments.get(0).type().isNumeric()) {
            throw Definition.mismatch(name, arguments);
        }
        Type type = arguments.get(0).type();
        int places = arguments.size() == 1 ? 0 : places(name, arguments.get(1));
        if (type.isFloatingPoint()) {
            Kernel kernel = arguments.size() == 1 ? Kernels.ofDouble(toWhole()) : floatToPlaces(type, places);
            return Term.call(name, type, arguments, kernel);
        }
        if (places >= type.scale()) {
            return arguments.get(0);
        }
        Type result = type.isInteger() ? type : Coercions.decimal(Coercions.wholeDigits(type) + 1, Math.max(places, 0));
        return Term.call(name, result, arguments, call -> exactToPlaces(call, places));
    }

    private static int places(String name, Term places) {
        if (places.type().isInteger() && places.value() instanceof Number number) {
            return (int) Math.max(-MAX_PLACES, Math.min(MAX_PLACES, number.longValue()));
        }
        throw new SluiceException(
                INVALID_ARGUMENT, "the places of " + name + " must be an integer literal, since they decide its type");
    }

    private void exactToPlaces(Invocation call, int places) {
        Register source = call.argument(0);
        int dropped = source.type().scale() - places;
        if (source.isWide() || places < 0 || dropped > Layout.SHORT_DECIMAL_DIGITS) {
            RowKernels.forEach((same, row) ->
                            Decimals.store(call, row, Decimals.get(source, row).setScale(places, mode())))
                    .apply(call);
            return;
        }
        long unit = Decimals.powerOfTen(dropped);
        long[] values = source.longs();
        long[] out = call.result().longs();
        for (int row = 0; row < call.count(); row++) {
            out[row] = switch (this) {
                case FLOOR -> Math.floorDiv(values[row], unit);
                case CEILING -> values[row] / unit + (values[row] % unit > 0 ? 1 : 0);
                case NEAREST -> LongLoops.roundedQuotient(values[row], unit);
                case TOWARD_ZERO -> values[row] / unit;
            };
        }
    }

    /** Rounds the value as it is printed, so that 2.675 becomes 2.68 although the nearest double is a little less. */
    private Kernel floatToPlaces(Type type, int places) {
        boolean real = type.kind() == Type.Kind.REAL;
        return RowKernels.forEach((call, row) -> {
            double value = RowKernels.doubleAt(call, 0, row);
            if (Double.isFinite(value)) {
                String printed = real ? Float.toString((float) value) : Double.toString(value);
                BigDecimal rounded = new BigDecimal(printed).setScale(places, mode());
                value = real ? rounded.floatValue() : rounded.doubleValue();
                if (Double.isInfinite(value)) {
                    throw call.overflow(row);
                }
            }
            call.result().doubles()[row] = value;
        });
    }

    private DoubleUnaryOperator toWhole() {
        return switch (this) {
            case FLOOR -> Math::floor;
            case CEILING -> Math::ceil;
            case NEAREST -> Math::rint;
            case TOWARD_ZERO -> x -> x < 0 ? Math.ceil(x) : Math.floor(x);
        };
    }

    private RoundingMode mode() {
        return switch (this) {
            case FLOOR -> RoundingMode.FLOOR;
            case CEILING -> RoundingMode.CEILING;
            case NEAREST -> RoundingMode.HALF_UP;
            case TOWARD_ZERO -> RoundingMode.DOWN;
        };
    }
}

package dev.sluice.internal.function.math;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.function.kernel.Decimals;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.internal.function.kernel.Kernels;
import dev.sluice.internal.function.kernel.RowKernels;
import dev.sluice.type.Type;
import java.util.List;

/** The absolute value and the sign of any number. */
final class Signs {
    private Signs() {}

    static Term abs(String name, List<Term> arguments) {
        Type type = numberType(name, arguments);
        return Term.call(name, type, arguments, type.isFloatingPoint() ? Kernels.ofDouble(Math::abs) : Signs::exactAbs);
    }

    static Term sign(String name, List<Term> arguments) {
        Type type = numberType(name, arguments);
        return type.isFloatingPoint()
                ? Term.call(name, type, arguments, Kernels.ofDouble(x -> Math.signum(x) + 0.0))
                : Term.call(name, Type.INTEGER, arguments, RowKernels.ofLongs(Signs::exactSign));
    }

    private static Type numberType(String name, List<Term> arguments) {
        if (arguments.size() != 1 || !arguments.get(0).type().isNumeric()) {
            throw Definition.mismatch(name, arguments);
        }
        return arguments.get(0).type();
    }

    private static void exactAbs(Invocation call) {
        Register source = call.argument(0);
        long[] values = source.longs();
        long[] out = call.result().longs();
        long negative = 0;
        for (int row = 0; row < call.count(); row++) {
            out[row] = Math.abs(values[row]);
            negative |= out[row];
        }
        if (source.isWide() || negative < 0 || !Decimals.inRange(call.result(), call.count())) {
            RowKernels.forEach((same, row) ->
                            Decimals.store(call, row, Decimals.get(source, row).abs()))
                    .apply(call);
        }
    }

    private static long exactSign(Invocation call, int row) {
        long high = call.argument(0).highAt(row);
        return high != 0 ? Long.signum(high) : RowKernels.longAt(call, 0, row) != 0 ? 1 : 0;
    }
}

package dev.sluice.sql.internal.translate;

import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gives a bare NULL, which has no type in Calcite, one that the call around it takes. */
final class Nulls {
    /** Known by its identity. One that nothing decides stays a VARCHAR. */
    static final Scalar.Literal BARE = new Scalar.Literal(null, Type.VARCHAR);

    private static final List<Type> FALLBACKS = List.of(
            Type.INTEGER,
            Type.VARCHAR,
            Type.BOOLEAN,
            Type.DATE,
            Type.INTERVAL,
            Type.TIME,
            Type.BINARY,
            Type.list(Type.VARCHAR));

    /** Each combination of types is tried for so many NULLs, and all further ones follow the last. */
    private static final int INDEPENDENT = 3;

    private Nulls() {}

    @SuppressWarnings("ReferenceEquality")
    static boolean isBare(Scalar value) {
        return value == BARE;
    }

    static Scalar call(String function, Scalar... arguments) {
        return call(function, List.of(arguments));
    }

    static Scalar call(String function, List<Scalar> arguments) {
        return resolve(arguments, typed -> Scalars.call(function, typed));
    }

    /** Makes a call with the first types that the engine accepts: those of the other arguments, and then common ones. */
    static Scalar resolve(List<Scalar> arguments, Function<List<Scalar>, Scalar> maker) {
        long bare = arguments.stream().filter(Nulls::isBare).count();
        if (bare == 0) {
            return maker.apply(arguments);
        }
        List<Type> candidates = Stream.concat(
                        arguments.stream()
                                .filter(each -> !isBare(each))
                                .map(Scalar::type)
                                .distinct()
                                .limit(INDEPENDENT),
                        FALLBACKS.stream())
                .distinct()
                .toList();
        int combinations = (int) Math.pow(candidates.size(), (double) Math.min(bare, INDEPENDENT));
        for (int combination = 0; ; combination++) {
            try {
                return maker.apply(typed(arguments, candidates, combination));
            } catch (SluiceException refused) {
                if (refused.code() != TYPE_MISMATCH || combination == combinations - 1) {
                    throw refused;
                }
            }
        }
    }

    private static List<Scalar> typed(List<Scalar> arguments, List<Type> candidates, int combination) {
        List<Scalar> typed = new ArrayList<>();
        int digits = combination;
        int seen = 0;
        for (Scalar argument : arguments) {
            if (isBare(argument)) {
                typed.add(new Scalar.Literal(null, candidates.get(digits % candidates.size())));
                digits /= ++seen < INDEPENDENT ? candidates.size() : 1;
            } else {
                typed.add(argument);
            }
        }
        return typed;
    }
}

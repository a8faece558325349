package dev.sluice.sql.internal.calcite;

import dev.sluice.error.SluiceException;
import dev.sluice.sql.internal.algebra.EngineTypes;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbols;
import dev.sluice.sql.internal.translate.Types;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The types of one call, as the engine accepts them. A bare NULL, a string literal and a parameter are open: they take the
 * first type that the engine accepts, which is that of the values beside them if it can be.
 *
 * @param arguments the type that each operand is given
 */
record Signature(List<Type> arguments, Type result) {
    /** The functions whose operands meet in one type. */
    private static final Set<String> MEETING = Set.of(
            "plus",
            "minus",
            "times",
            "divide",
            "modulo",
            "mod",
            "eq",
            "ne",
            "lt",
            "le",
            "gt",
            "ge",
            "in",
            "case",
            "coalesce",
            "nullif",
            "is_distinct_from",
            "is_not_distinct_from",
            "greatest",
            "least",
            "list",
            "lag",
            "lead");

    private static final List<Type> FALLBACKS = List.of(
            Type.VARCHAR,
            Type.INTERVAL,
            Type.DOUBLE,
            Type.BIGINT,
            Type.BOOLEAN,
            Type.TIMESTAMP,
            Type.DATE,
            Type.BINARY);
    private static final Pattern DECIMAL = Pattern.compile("\\s*[-+]?\\d{1,38}(\\.\\d{1,38})?\\s*");

    /** Each mixture of types is tried for at most so many open operands; more than that all take one type. */
    private static final int MAX_MIXED = 3;

    /** {@code types} is asked only about operands that are not open. */
    static Signature resolve(Callee callee, SqlCall call, IntFunction<RelDataType> types) {
        Signature signature = new Search(callee, call, types).run();
        if (!callee.name().equals("is_null") && !callee.name().equals("is_not_null")) {
            for (int i = 0; i < call.operandCount(); i++) {
                Parameter.offer(call.operand(i), signature.arguments().get(i));
            }
        }
        return signature;
    }

    /** The type that a string literal is read as beside one of this type: it is never rounded to another's scale. */
    static Type reading(String text, Type beside) {
        if (beside.kind() != Type.Kind.DECIMAL) {
            return beside;
        }
        if (!DECIMAL.matcher(text).matches()) {
            return Type.DOUBLE;
        }
        BigDecimal value = new BigDecimal(text.strip());
        return Type.decimal(Math.min(Type.MAX_PRECISION, Math.max(value.precision(), value.scale())), value.scale());
    }

    private static final class Search {
        private final Callee callee;
        private final SqlCall call;
        private final List<Scalar> arguments = new ArrayList<>();
        private final List<Integer> open = new ArrayList<>();
        private final Set<Type> beside = new LinkedHashSet<>();
        private final Symbols symbols = new Symbols();
        private @Nullable SluiceException firstError;

        Search(Callee callee, SqlCall call, IntFunction<RelDataType> types) {
            this.callee = callee;
            this.call = call;
            for (int i = 0; i < call.operandCount(); i++) {
                SqlNode operand = call.operand(i);
                RelDataType type =
                        Parameter.isUntyped(operand) || operand instanceof SqlCharStringLiteral ? null : types.apply(i);
                if (type == null || SqlTypeUtil.isNull(type)) {
                    open.add(i);
                    arguments.add(Scalars.TRUE);
                } else {
                    arguments.add(typed(operand, Types.toEngine(type)));
                    if (!callee.name().equals("case") || i % 2 == 1 || i == call.operandCount() - 1) {
                        beside.add(arguments.get(i).type());
                    }
                }
            }
        }

        Signature run() {
            List<Type> candidates = candidates();
            for (boolean keepsStrings : new boolean[] {true, false}) {
                for (Type candidate : candidates) {
                    open.forEach(i -> assume(i, keepsStrings && isString(i) ? Type.VARCHAR : candidate));
                    Signature signature = attempt();
                    if (signature != null) {
                        return signature;
                    }
                    if (open.stream().allMatch(i -> keepsStrings && isString(i))) {
                        break;
                    }
                }
            }
            Signature mixed = open.size() > 1 && open.size() <= MAX_MIXED ? mix(0, candidates) : null;
            if (mixed == null) {
                throw Errors.placed(call.getParserPosition(), Objects.requireNonNull(firstError));
            }
            return mixed;
        }

        private List<Type> candidates() {
            Set<Type> candidates = new LinkedHashSet<>();
            boolean meets = callee.isBuiltIn() && MEETING.contains(callee.name());
            if (beside.isEmpty() && open.stream().noneMatch(this::isString)) {
                if (meets) {
                    open.forEach(i -> Parameter.requireTyped(call.operand(i)));
                }
                if (open.stream().noneMatch(i -> Parameter.isUntyped(call.operand(i)))) {
                    candidates.add(Type.INTEGER);
                }
            }
            if (meets && !open.isEmpty()) {
                if (beside.size() > 1) {
                    common().ifPresent(candidates::add);
                }
                candidates.addAll(beside);
            }
            beside.stream()
                    .filter(type -> type.kind() == Type.Kind.LIST)
                    .forEach(list -> candidates.add(list.element()));
            if (!meets && beside.stream().anyMatch(type -> type.equals(Type.DATE) || type.equals(Type.TIMESTAMP_TZ))) {
                candidates.add(Type.VARCHAR);
                candidates.addAll(beside);
            }
            candidates.addAll(FALLBACKS);
            candidates.addAll(beside);
            return List.copyOf(candidates);
        }

        private Optional<Type> common() {
            try {
                return Optional.of(EngineTypes.common(List.copyOf(beside)));
            } catch (SluiceException unrelated) {
                return Optional.empty();
            }
        }

        private @Nullable Signature mix(int next, List<Type> candidates) {
            if (next == open.size()) {
                return attempt();
            }
            for (Type candidate : candidates) {
                assume(open.get(next), candidate);
                Signature signature = mix(next + 1, candidates);
                if (signature != null) {
                    return signature;
                }
            }
            return null;
        }

        private @Nullable Signature attempt() {
            try {
                return new Signature(arguments.stream().map(Scalar::type).toList(), callee.resultType(arguments));
            } catch (SluiceException error) {
                firstError = firstError == null ? error : firstError;
                return null;
            }
        }

        private boolean isString(int index) {
            return call.operand(index) instanceof SqlCharStringLiteral;
        }

        private void assume(int index, Type type) {
            SqlNode operand = call.operand(index);
            if (operand instanceof SqlCharStringLiteral string) {
                String text = string.getValueAs(String.class);
                arguments.set(
                        index,
                        type.equals(Type.VARCHAR) ? new Scalar.Literal(text, type) : column(reading(text, type)));
            } else {
                arguments.set(index, column(type));
            }
        }

        /** An exact number stays a literal, since its value can decide the result's type. */
        private Scalar typed(SqlNode operand, Type type) {
            if (!(operand instanceof SqlNumericLiteral number)) {
                return column(type);
            }
            BigDecimal value = number.getValueAs(BigDecimal.class);
            return new Scalar.Literal(
                    switch (type.kind()) {
                        case INTEGER -> value.intValueExact();
                        case BIGINT -> value.longValueExact();
                        case DECIMAL -> value;
                        default -> value.doubleValue();
                    },
                    type);
        }

        private Scalar column(Type type) {
            return symbols.next("value", type).reference();
        }
    }
}

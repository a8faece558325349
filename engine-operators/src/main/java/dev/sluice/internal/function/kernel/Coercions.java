package dev.sluice.internal.function.kernel;

import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.evaluate.Constants;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.expression.Literals;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The conversions that need no CAST: among numbers and among points in time, toward the type that holds more. */
public final class Coercions {
    private Coercions() {}

    /** The type that values of both types widen to; null if there is none. */
    public static @Nullable Type common(Type left, Type right) {
        if (left.equals(right)) {
            return left;
        }
        if (TemporalCasts.isPointInTime(left) && TemporalCasts.isPointInTime(right)) {
            return left.equals(Type.DATE) || right.equals(Type.TIMESTAMP_TZ) ? right : left;
        }
        if (!left.isNumeric() || !right.isNumeric()) {
            return null;
        }
        if (left.isFloatingPoint() || right.isFloatingPoint()) {
            return Type.DOUBLE;
        }
        if (left.isInteger() && right.isInteger()) {
            return wholeDigits(left) > wholeDigits(right) ? left : right;
        }
        return decimal(Math.max(wholeDigits(left), wholeDigits(right)), Math.max(left.scale(), right.scale()));
    }

    /** The type that all the terms widen to; throws if there is none. */
    public static Type common(List<Term> terms) {
        boolean amongDecimals = terms.stream().anyMatch(term -> term.type().kind() == Type.Kind.DECIMAL);
        Type common =
                amongDecimals ? typeAmongDecimals(terms.get(0)) : terms.get(0).type();
        for (Term term : terms) {
            Type wider = common(common, amongDecimals ? typeAmongDecimals(term) : term.type());
            if (wider == null) {
                throw new SluiceException(
                        TYPE_MISMATCH, common + " and " + term.type() + " have no common type. Cast one of them.");
            }
            common = wider;
        }
        return common;
    }

    /** Beside a decimal an integer literal counts by its own digits, so that {@code 1 - discount} stays short. */
    public static Type typeAmongDecimals(Term term) {
        Object value = term.value();
        return value != null && term.type().isInteger() ? Literals.typeOf(Literals.toDecimal(value)) : term.type();
    }

    /** A decimal with so many digits before and after the point, or as many before it as there is room for. */
    public static Type decimal(int wholeDigits, int scale) {
        return Type.decimal(Math.min(Math.max(wholeDigits + scale, 1), Type.MAX_PRECISION), scale);
    }

    /** The most digits before the point in an integer or a decimal. */
    public static int wholeDigits(Type type) {
        return switch (type.kind()) {
            case TINYINT -> 3;
            case SMALLINT -> 5;
            case INTEGER -> 10;
            case BIGINT -> 19;
            default -> type.precision() - type.scale();
        };
    }

    /** Widens a term to a type that {@link #common} gave. */
    public static Term to(Type type, Term term) {
        if (term.form() == Term.Form.CONSTANT && !term.type().equals(type)) {
            Object value = term.value();
            Object converted = value == null || !type.isNumeric() ? null : Constants.exactly(value, type);
            if (value == null || converted != null) {
                return Term.constant(converted, type);
            }
        }
        if (term.type().equals(type)) {
            return term;
        }
        Kernel cast =
                type.isNumeric() ? NumericCasts.between(term.type(), type) : TemporalCasts.between(term.type(), type);
        return Term.call("cast", type, List.of(term), Objects.requireNonNull(cast))
                .writtenAs(term.written());
    }

    /** Whether a term widens to a type. A null that was written without a type fits any. */
    public static boolean fits(Type type, Term term) {
        boolean bareNull = term.form() == Term.Form.CONSTANT && term.value() == null && term.written() == null;
        return bareNull || type.equals(common(type, term.type()));
    }

    /** A number as kernels of doubles take it: a REAL is held as a double already. */
    public static Term toFloatingPoint(Term number) {
        return number.type().isFloatingPoint() ? number : to(Type.DOUBLE, number);
    }

    /** An exact constant at a larger scale, which spares a kernel rescaling it for each batch; else the term itself. */
    public static Term constantAtScale(Term term, int scale) {
        int wholeDigits = wholeDigits(typeAmongDecimals(term));
        boolean worthwhile = term.form() == Term.Form.CONSTANT && term.type().scale() < scale;
        return worthwhile && wholeDigits + scale <= Type.MAX_PRECISION ? to(decimal(wholeDigits, scale), term) : term;
    }
}

package dev.sluice.sql.internal.translate;

import static dev.sluice.sql.internal.algebra.Scalars.call;

import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.type.Type;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Translates the operators of dates, times and intervals. */
final class Temporals {
    private static final Scalar MONTH = Literals.interval(1, 0, 0);
    private static final Scalar MILLISECOND = Literals.interval(0, 0, 1_000);
    private static final Scalar EPOCH = new Scalar.Literal(LocalDate.EPOCH, Type.DATE);

    private Temporals() {}

    static Scalar extract(String unit, Scalar value, RelDataType declared) {
        Scalar moment = Nulls.isBare(value) ? Casts.to(value, Type.TIMESTAMP) : value;
        return switch (unit) {
            case "year", "quarter", "month", "week", "day", "hour", "minute", "isodow", "doy", "isoyear" ->
                call(unit, moment);
            case "second", "millisecond", "microsecond", "epoch" -> {
                Scalar exact = call("date_part", Literals.text(unit), moment);
                yield SqlTypeUtil.isIntType(declared) ? Casts.to(call("trunc", exact), Type.BIGINT) : exact;
            }
            // Calcite counts from 1 for Sunday, and spells DAYOFWEEK this way.
            case "dow" -> call("plus", call(unit, moment), Literals.integer(1));
            case "decade" -> call("divide", call("year", moment), Literals.integer(10));
            case "century" -> period(moment, 100);
            case "millennium" -> period(moment, 1_000);
            default -> throw Refusal.of("EXTRACT of " + unit.toUpperCase(Locale.ROOT));
        };
    }

    /** The start of the unit, in the value's own type. */
    static Scalar floor(Scalar value, String unit) {
        return Casts.to(Nulls.call("date_trunc", Literals.text(unit), value), value.type());
    }

    static Scalar ceiling(Scalar value, String unit) {
        Scalar floor = floor(value, unit);
        Scalar next = call("plus", floor, Casts.to(length(unit), Type.INTERVAL));
        return call("case", call("eq", floor, value), value, Casts.to(next, value.type()));
    }

    /** To so many digits of a second. */
    static Scalar round(Scalar value, int digits) {
        long micros = (long) Math.pow(10, Types.SECOND_DIGITS - digits);
        Scalar moment = value.type().equals(Type.TIME) ? call("plus", EPOCH, value) : value;
        Scalar rounded = call(
                "date_bin",
                Literals.interval(0, 0, micros),
                call("plus", moment, Literals.interval(0, 0, micros / 2)),
                Casts.to(EPOCH, moment.type()));
        return Casts.to(rounded, value.type());
    }

    /** A sum or difference. A date that is moved by whole days stays a date where Calcite says so. */
    static Scalar move(RexCall call, String function, List<Scalar> arguments) {
        if (SqlTypeUtil.isInterval(call.getType())
                && SqlTypeUtil.isDatetime(call.getOperands().get(0).getType())) {
            return between(arguments.get(1), arguments.get(0), call.getType().getSqlTypeName());
        }
        Scalar moved = Nulls.call(function, arguments);
        boolean staysDate = SqlTypeUtil.isDate(call.getType())
                && arguments.stream().anyMatch(argument -> argument.type().equals(Type.DATE))
                && call.getOperands().stream()
                        .map(operand -> operand.getType().getSqlTypeName())
                        .anyMatch(type ->
                                SqlTypeName.YEAR_INTERVAL_TYPES.contains(type) || type == SqlTypeName.INTERVAL_DAY);
        return staysDate ? Casts.to(moved, Type.DATE) : moved;
    }

    /** Calcite holds an interval as a count of months or of milliseconds, and casts by reading one as the other. */
    static Scalar reinterpret(Scalar value, RelDataType from, RelDataType to) {
        if (SqlTypeUtil.isInterval(to) && SqlTypeUtil.isIntType(from)) {
            return Nulls.call("times", to.getSqlTypeName().isYearMonth() ? MONTH : MILLISECOND, value);
        }
        Refusal.when(!SqlTypeUtil.isInterval(from) || !SqlTypeUtil.isIntType(to), "a cast from " + from + " to " + to);
        return count(value, from.getSqlTypeName());
    }

    /** So many of the type's last unit. */
    static Scalar toInterval(Scalar number, SqlTypeName type) {
        return call("times", Literals.interval(type.getEndUnit().multiplier, type), number);
    }

    /** The whole ones of the type's last unit. */
    static Scalar toNumber(Scalar interval, SqlTypeName type) {
        return call(
                "divide",
                count(interval, type),
                Literals.integer(type.getEndUnit().multiplier.intValueExact()));
    }

    /** The months or milliseconds of an interval. */
    private static Scalar count(Scalar value, SqlTypeName type) {
        if (type.isYearMonth()) {
            return call("plus", call("times", call("year", value), Literals.integer(12)), call("month", value));
        }
        Scalar millis = call("times", call("date_part", Literals.text("epoch"), value), Literals.integer(1_000));
        return Casts.to(call("trunc", call("round", millis, Literals.integer(3))), Type.BIGINT);
    }

    private static Scalar between(Scalar start, Scalar end, SqlTypeName type) {
        Scalar from = asTimestamp(start);
        Scalar to = asTimestamp(end);
        if (!type.isYearMonth()) {
            return call("minus", to, from);
        }
        Scalar months =
                call("case", call("le", from, to), wholeMonths(from, to), call("negate", wholeMonths(to, from)));
        return call("times", MONTH, months);
    }

    private static Scalar wholeMonths(Scalar earlier, Scalar later) {
        Scalar begun = call("date_diff", Literals.text("month"), earlier, later);
        Scalar overshoots = call("gt", call("plus", earlier, call("times", MONTH, begun)), later);
        return call("minus", begun, Casts.to(overshoots, Type.INTEGER));
    }

    private static Scalar asTimestamp(Scalar value) {
        return Nulls.isBare(value) || value.type().equals(Type.DATE) ? Casts.to(value, Type.TIMESTAMP) : value;
    }

    /** The first century or millennium starts with the year 1. */
    private static Scalar period(Scalar moment, int years) {
        return call("divide", call("plus", call("year", moment), Literals.integer(years - 1)), Literals.integer(years));
    }

    private static Scalar length(String unit) {
        return unit.equals("quarter") ? Literals.interval(3, 0, 0) : Literals.text("1 " + unit);
    }
}

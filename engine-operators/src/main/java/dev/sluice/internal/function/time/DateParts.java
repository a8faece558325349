package dev.sluice.internal.function.time;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.internal.function.kernel.RowKernels.longAt;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.function.kernel.Coercions;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.internal.function.kernel.Micros;
import dev.sluice.internal.function.kernel.RowKernels;
import dev.sluice.internal.function.kernel.TemporalCasts;
import dev.sluice.type.Type;
import dev.sluice.type.Type.Kind;
import java.time.ZoneId;
import java.util.List;

/** The functions that read, truncate to or count a {@link DatePart}. An instant is taken in the task's time zone. */
final class DateParts {
    private DateParts() {}

    static Definition field(DatePart part) {
        return (name, arguments) -> {
            Definition.requireCount(name, arguments, 1);
            requireField(part, name, arguments);
            return Term.call(
                    name, Type.BIGINT, arguments, RowKernels.ofLongs((call, row) -> whole(part, call, 0, row)));
        };
    }

    static Term datePart(String name, List<Term> arguments) {
        Definition.requireCount(name, arguments, 2);
        DatePart part = DatePart.named(literal(name, arguments), false);
        requireField(part, name, arguments);
        return Term.call(
                name,
                Type.DOUBLE,
                arguments,
                RowKernels.forEach((call, row) -> call.result().doubles()[row] =
                        (double) whole(part, call, 1, row) + part.fraction(time(call.argument(1), row))));
    }

    static Term truncate(String name, List<Term> arguments) {
        Definition.requireCount(name, arguments, 2);
        DatePart unit = DatePart.named(literal(name, arguments), true);
        List<Term> widened = asTimestamps(name, arguments);
        Type type = widened.get(1).type();
        return Term.call(name, type, widened, RowKernels.ofLongs((call, row) -> {
            ZoneId zone = call.task().timeZone();
            long value = longAt(call, 1, row);
            long local = TemporalCasts.toLocal(type, value, zone);
            // Within a day the offset stays, or the hour that autumn repeats would become one.
            return unit.isOfClock()
                    ? Math.subtractExact(value, local - unit.truncate(local))
                    : TemporalCasts.fromLocal(type, unit.truncate(local), zone);
        }));
    }

    static Term difference(String name, List<Term> arguments) {
        Definition.requireCount(name, arguments, 3);
        DatePart unit = DatePart.named(literal(name, arguments), true);
        List<Term> widened = asTimestamps(name, arguments);
        Type type = unit.isOfClock() ? Type.TIMESTAMP : widened.get(1).type();
        return Term.call(name, Type.BIGINT, widened, RowKernels.ofLongs((call, row) -> {
            ZoneId zone = call.task().timeZone();
            return Math.subtractExact(
                    unit.count(TemporalCasts.toLocal(type, longAt(call, 2, row), zone)),
                    unit.count(TemporalCasts.toLocal(type, longAt(call, 1, row), zone)));
        }));
    }

    private static long whole(DatePart part, Invocation call, int argument, int row) {
        Register values = call.argument(argument);
        long value = values.longs()[row];
        return switch (values.type().kind()) {
            case DATE -> part.of(value, 0);
            case INTERVAL -> part.of(Micros.intervalAt(values, row));
            default -> {
                long local = part == DatePart.EPOCH
                        ? value
                        : TemporalCasts.toLocal(
                                values.type(), value, call.task().timeZone());
                yield part.of(Micros.toDays(local), Micros.timeOfDay(local));
            }
        };
    }

    /** A time that has the right fraction of a second. */
    private static long time(Register values, int row) {
        return switch (values.type().kind()) {
            case DATE -> 0;
            case INTERVAL -> values.highAt(row);
            default -> Micros.timeOfDay(values.longs()[row]);
        };
    }

    private static void requireField(DatePart part, String name, List<Term> arguments) {
        Type type = arguments.get(arguments.size() - 1).type();
        boolean has = TemporalCasts.isPointInTime(type)
                || (type.kind() == Kind.TIME && (part.isOfClock() || part == DatePart.EPOCH))
                || (type.kind() == Kind.INTERVAL && part.isOfInterval());
        if (!has) {
            throw Definition.mismatch(name, arguments);
        }
    }

    private static String literal(String name, List<Term> arguments) {
        if (arguments.get(0).value() instanceof String text) {
            return text;
        }
        throw new SluiceException(INVALID_ARGUMENT, "the first argument of " + name + " must be a string literal");
    }

    /** The unit, then the other arguments as one kind of timestamp. */
    private static List<Term> asTimestamps(String name, List<Term> arguments) {
        List<Term> times = arguments.subList(1, arguments.size());
        if (!times.stream().allMatch(time -> TemporalCasts.isPointInTime(time.type()))) {
            throw Definition.mismatch(name, arguments);
        }
        Type type = Coercions.common(times).kind() == Kind.TIMESTAMP_TZ ? Type.TIMESTAMP_TZ : Type.TIMESTAMP;
        return arguments.stream()
                .map(term -> term.type().equals(Type.VARCHAR) ? term : Coercions.to(type, term))
                .toList();
    }
}

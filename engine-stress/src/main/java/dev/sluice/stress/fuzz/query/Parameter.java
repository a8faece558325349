package dev.sluice.stress.fuzz.query;

import dev.sluice.type.Type;
import java.util.List;
import java.util.function.Predicate;

/** A kind of argument that a {@link Form} takes. In a signature it is written in lower case. */
enum Parameter {
    ANY(type -> true),
    /** Any type whose values SQL orders. */
    ORDERED(Parameter::isOrdered),
    NUMBER(Type::isNumeric),
    EXACT(type -> type.isNumeric() && !type.isFloatingPoint()),
    FRACTIONAL(type -> type.isNumeric() && !type.isInteger()),
    /** What DuckDB's driver reads faithfully from inside a list or struct. */
    PORTABLE(type -> type.isNumeric() || type.equals(Type.VARCHAR) || type.equals(Type.BOOLEAN)),
    /** What both engines print alike. */
    PRINTABLE(type -> EXACT.takes(type) || type.equals(Type.VARCHAR) || type.equals(Type.DATE)),
    MOMENT(type -> List.of(Type.DATE, Type.TIMESTAMP, Type.TIMESTAMP_TZ).contains(type)),
    LIST(type -> type.kind() == Type.Kind.LIST && isOrdered(type)),
    LISTS(type -> type.kind() == Type.Kind.LIST && LIST.takes(type.element())),
    SCALAR(type -> !List.of(Type.Kind.LIST, Type.Kind.STRUCT, Type.Kind.MAP).contains(type.kind())),
    STRUCT(type -> type.kind() == Type.Kind.STRUCT),
    MAP(type -> type.kind() == Type.Kind.MAP);

    @SuppressWarnings("ImmutableEnumChecker") // The tests hold no state.
    private final Predicate<Type> test;

    Parameter(Predicate<Type> test) {
        this.test = test;
    }

    boolean takes(Type type) {
        return test.test(type);
    }

    /** Whether both engines compare the two types, each without loss or both as DOUBLE. */
    static boolean comparable(Type one, Type other) {
        return one.equals(other) || (one.isNumeric() && other.isNumeric() && ExactSql.fitTogether(one, other));
    }

    private static boolean isOrdered(Type type) {
        return switch (type.kind()) {
            case MAP -> false;
            case LIST -> isOrdered(type.element());
            case STRUCT -> type.fields().types().stream().allMatch(Parameter::isOrdered);
            default -> true;
        };
    }
}

package dev.sluice.stress.fuzz.data;

import static java.util.stream.Collectors.joining;

import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Spells types and values in DuckDB's SQL. A value is a cast of its text, so it has just the type that we give it. */
public final class Sql {
    private Sql() {}

    public static String type(Type type) {
        return switch (type.kind()) {
            case BINARY -> "BLOB";
            case TIMESTAMP_TZ -> "TIMESTAMPTZ";
            case LIST -> type(type.element()) + "[]";
            case STRUCT -> "STRUCT(" + columns(type.fields()) + ")";
            case MAP -> type.element().fields().types().stream().map(Sql::type).collect(joining(", ", "MAP(", ")"));
            default -> type.toString();
        };
    }

    /** The names and types, as a table declares them. */
    public static String columns(RowType row) {
        return row.names().stream()
                .map(name -> name + " " + type(row.type(name)))
                .collect(joining(", "));
    }

    public static String literal(@Nullable Object value, Type type) {
        boolean bare = value instanceof Integer number && number >= 0 && type.equals(Type.INTEGER);
        return bare ? String.valueOf(value) : quoted(value, type) + "::" + type(type);
    }

    /** The text of a value as a string literal, or NULL. */
    public static String quoted(@Nullable Object value, Type type) {
        return value == null ? "NULL" : "'" + text(value, type).replace("'", "''") + "'";
    }

    /** The text that DuckDB casts to this value. */
    public static String text(Object value, Type type) {
        return switch (type.kind()) {
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case BINARY -> HexFormat.of().withPrefix("\\x").formatHex((byte[]) value);
            case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format((LocalTime) value);
            case TIMESTAMP -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format((LocalDateTime) value);
            case INTERVAL -> interval((Interval) value);
            case LIST ->
                ((List<?>) value)
                        .stream().map(element -> part(element, type.element())).collect(joining(", ", "[", "]"));
            case STRUCT ->
                entries(
                        value,
                        (name, field) -> name + ": " + part(field, type.fields().type(String.valueOf(name))));
            case MAP -> {
                RowType entry = type.element().fields();
                yield entries(value, (key, mapped) -> part(key, entry.type(0)) + "=" + part(mapped, entry.type(1)));
            }
            default -> value.toString();
        };
    }

    private static String interval(Interval interval) {
        return interval.months() + " months " + interval.days() + " days " + interval.micros() + " microseconds";
    }

    private static String entries(Object map, BiFunction<Object, @Nullable Object, String> entryText) {
        return ((Map<?, ?>) map)
                .entrySet().stream()
                        .map(entry -> entryText.apply(entry.getKey(), entry.getValue()))
                        .collect(joining(", ", "{", "}"));
    }

    private static String part(@Nullable Object value, Type type) {
        if (value == null) {
            return "NULL";
        }
        String text = text(value, type);
        return type.equals(Type.VARCHAR) ? '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"' : text;
    }
}

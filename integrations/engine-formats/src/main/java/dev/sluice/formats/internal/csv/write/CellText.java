package dev.sluice.formats.internal.csv.write;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The text of a value in a cell. */
final class CellText {
    private static final HexFormat ESCAPED_BYTES =
            HexFormat.of().withPrefix("\\x").withUpperCase();

    private CellText() {}

    static String of(Type type, Object value) {
        return switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, VARCHAR, DATE, INTERVAL -> value.toString();
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case BINARY -> ESCAPED_BYTES.formatHex((byte[]) value);
            case TIME -> ISO_LOCAL_TIME.format((LocalTime) value);
            case TIMESTAMP -> timestamp((LocalDateTime) value);
            case TIMESTAMP_TZ -> timestamp(LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC)) + "Z";
            case LIST, STRUCT, MAP -> json(type, value);
        };
    }

    private static String timestamp(LocalDateTime time) {
        return time.toLocalDate() + " " + ISO_LOCAL_TIME.format(time);
    }

    private static String json(Type type, @Nullable Object value) {
        if (value == null) {
            return "null";
        }
        return switch (type.kind()) {
            case LIST ->
                ((List<?>) value)
                        .stream()
                                .map(element -> json(type.element(), element))
                                .collect(Collectors.joining(",", "[", "]"));
            case STRUCT -> object(Type.VARCHAR, name -> type.fields().type((String) name), (Map<?, ?>) value);
            case MAP ->
                object(
                        type.element().fields().type(0),
                        key -> type.element().fields().type(1),
                        (Map<?, ?>) value);
            case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> of(type, value);
            case REAL, DOUBLE ->
                Double.isFinite(((Number) value).doubleValue()) ? of(type, value) : jsonString(of(type, value));
            default -> jsonString(of(type, value));
        };
    }

    private static String object(Type keyType, Function<Object, Type> valueType, Map<?, ?> members) {
        StringJoiner text = new StringJoiner(",", "{", "}");
        members.forEach(
                (key, value) -> text.add(jsonString(of(keyType, key)) + ":" + json(valueType.apply(key), value)));
        return text.toString();
    }

    private static String jsonString(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        JsonStringEncoder.getInstance().quoteAsString(text, quoted);
        return quoted.append('"').toString();
    }
}

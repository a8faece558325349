package dev.sluice.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.MICROS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.type.Interval;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The values that a file in Arrow's JSON test format describes, worked out with neither Arrow nor the engine. */
final class GoldJson {
    private final JsonNode root;

    GoldJson(Path gzipped) throws IOException {
        try (InputStream json = new GZIPInputStream(Files.newInputStream(gzipped))) {
            root = new ObjectMapper().readTree(json);
        }
    }

    JsonNode fields() {
        return root.get("schema").get("fields");
    }

    int rowCount() {
        int rows = 0;
        for (JsonNode batch : root.get("batches")) {
            rows += batch.get("count").asInt();
        }
        return rows;
    }

    /** In the form that {@link #comparable} gives. */
    List<@Nullable Object> column(int index) {
        List<@Nullable Object> values = new ArrayList<>();
        for (JsonNode batch : root.get("batches")) {
            for (int row = 0; row < batch.get("count").asInt(); row++) {
                values.add(value(fields().get(index), batch.get("columns").get(index), row));
            }
        }
        return values;
    }

    /** An engine's value with integers as BigDecimal, bytes as hexadecimal, and a struct or map as its names and values in turn. */
    static @Nullable Object comparable(@Nullable Object value) {
        if (value instanceof Byte || value instanceof Short || value instanceof Integer || value instanceof Long) {
            return BigDecimal.valueOf(((Number) value).longValue());
        }
        if (value instanceof byte[] bytes) {
            return HexFormat.of().withUpperCase().formatHex(bytes);
        }
        if (value instanceof Map<?, ?> map) {
            List<@Nullable Object> members = new ArrayList<>();
            map.forEach((key, member) -> {
                members.add(comparable(key));
                members.add(comparable(member));
            });
            return members;
        }
        return value instanceof List<?> list
                ? list.stream().map(GoldJson::comparable).toList()
                : value;
    }

    private @Nullable Object value(JsonNode field, JsonNode column, int row) {
        if (isNull(column, row)) {
            return null;
        }
        if (!field.has("dictionary")) {
            return decoded(field, column, row);
        }
        for (JsonNode dictionary : root.get("dictionaries")) {
            if (dictionary.get("id").equals(field.get("dictionary").get("id"))) {
                JsonNode entries = dictionary.get("data").get("columns").get(0);
                int index = column.get("DATA").get(row).asInt();
                return isNull(entries, index) ? null : decoded(field, entries, index);
            }
        }
        throw new AssertionError("no dictionary for " + field);
    }

    private static boolean isNull(JsonNode column, int row) {
        return column.path("VALIDITY").path(row).asInt(1) == 0;
    }

    private @Nullable Object decoded(JsonNode field, JsonNode column, int row) {
        JsonNode type = field.get("type");
        JsonNode data = column.path("DATA").path(row);
        String unit = type.path("unit").asText();
        int offset = column.path("OFFSET").path(row).asInt();
        int end = column.path("OFFSET").path(row + 1).asInt();
        int size = type.path("listSize").asInt();
        return switch (type.get("name").asText()) {
            case "null" -> null;
            case "bool" -> data.asBoolean();
            case "int", "decimal" ->
                new BigDecimal(new BigInteger(data.asText()), type.path("scale").asInt());
            case "floatingpoint" ->
                type.get("precision").asText().equals("DOUBLE") ? (Object) data.asDouble() : (Object) data.floatValue();
            case "utf8", "largeutf8", "binary", "largebinary", "fixedsizebinary" -> data.asText();
            case "binaryview" -> view(column, row, false);
            case "utf8view" -> view(column, row, true);
            case "date" ->
                LocalDate.ofEpochDay(unit.equals("DAY") ? data.asLong() : Math.floorDiv(data.asLong(), 86_400_000));
            case "time" -> LocalTime.ofNanoOfDay(1000 * micros(data.asLong(), unit));
            case "timestamp" -> {
                Instant instant = Instant.EPOCH.plus(micros(data.asLong(), unit), MICROS);
                yield type.has("timezone") ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            }
            case "duration" -> new Interval(0, 0, micros(data.asLong(), unit));
            case "interval" ->
                new Interval(
                        data.isObject() ? data.path("months").asInt() : data.asInt(),
                        data.path("days").asInt(),
                        1000 * data.path("milliseconds").asLong()
                                + micros(data.path("nanoseconds").asLong(), "NANOSECOND"));
            case "list", "largelist" -> elements(field, column, offset, end);
            case "listview", "largelistview" ->
                elements(
                        field,
                        column,
                        offset,
                        offset + column.get("SIZE").get(row).asInt());
            case "fixedsizelist" -> elements(field, column, row * size, (row + 1) * size);
            case "map" ->
                entries(field.get("children").get(0), column.get("children").get(0), offset, end);
            case "struct" -> members(field, column, row);
            case "runendencoded" -> {
                int run = 0;
                while (column.get("children").get(0).get("DATA").get(run).asLong() <= row) {
                    run++;
                }
                yield child(field, column, 1, run);
            }
            default -> throw new AssertionError("unknown type " + type);
        };
    }

    private @Nullable Object child(JsonNode field, JsonNode column, int index, int row) {
        return value(field.get("children").get(index), column.get("children").get(index), row);
    }

    private List<@Nullable Object> elements(JsonNode field, JsonNode column, int from, int to) {
        List<@Nullable Object> elements = new ArrayList<>();
        for (int row = from; row < to; row++) {
            elements.add(child(field, column, 0, row));
        }
        return elements;
    }

    private List<@Nullable Object> entries(JsonNode entry, JsonNode column, int from, int to) {
        List<@Nullable Object> entries = new ArrayList<>();
        for (int row = from; row < to; row++) {
            entries.add(child(entry, column, 0, row));
            entries.add(child(entry, column, 1, row));
        }
        return entries;
    }

    private List<@Nullable Object> members(JsonNode field, JsonNode column, int row) {
        List<@Nullable Object> members = new ArrayList<>();
        List<String> names = names(field.get("children"));
        for (int index = 0; index < names.size(); index++) {
            members.add(names.get(index));
            members.add(child(field, column, index, row));
        }
        return members;
    }

    /** No name in these files comes more than twice. */
    static List<String> names(JsonNode fields) {
        List<String> names = new ArrayList<>();
        for (JsonNode field : fields) {
            String name = field.get("name").asText();
            names.add(names.contains(name) ? name + "_1" : name);
        }
        return names;
    }

    private static String view(JsonNode column, int row, boolean isText) {
        JsonNode view = column.get("VIEWS").get(row);
        if (view.has("INLINED")) {
            return view.get("INLINED").asText();
        }
        int offset = view.get("OFFSET").asInt();
        String hexadecimal = column.get("VARIADIC_DATA_BUFFERS")
                .get(view.get("BUFFER_INDEX").asInt())
                .asText()
                .substring(2 * offset, 2 * (offset + view.get("SIZE").asInt()));
        return isText ? new String(HexFormat.of().parseHex(hexadecimal), UTF_8) : hexadecimal;
    }

    private static long micros(long value, String unit) {
        return switch (unit) {
            case "SECOND" -> Math.multiplyExact(value, 1_000_000);
            case "MILLISECOND" -> Math.multiplyExact(value, 1_000);
            case "MICROSECOND" -> value;
            default -> Math.floorDiv(value, 1_000);
        };
    }
}

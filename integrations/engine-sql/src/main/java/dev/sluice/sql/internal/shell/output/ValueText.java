package dev.sluice.sql.internal.shell.output;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Spells a value as text or as JSON. Dates, times and intervals look as they do in CSV. */
final class ValueText {
    private static final JsonFactory JSON = new JsonFactoryBuilder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .rootValueSeparator("")
            .build();
    private static final HexFormat BYTES = HexFormat.of().withPrefix("\\x").withUpperCase();

    private ValueText() {}

    static JsonGenerator generator(Writer out) throws IOException {
        return JSON.createGenerator(out);
    }

    static String of(@Nullable Object value) throws IOException {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof byte[] bytes) {
            return BYTES.formatHex(bytes);
        } else if (value instanceof LocalTime time) {
            return ISO_LOCAL_TIME.format(time);
        } else if (value instanceof LocalDateTime time) {
            return time.toLocalDate() + " " + of(time.toLocalTime());
        } else if (value instanceof Instant instant) {
            return of(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "Z";
        } else if (value instanceof List || value instanceof Map) {
            StringWriter text = new StringWriter();
            try (JsonGenerator json = generator(text)) {
                write(value, json);
            }
            return text.toString();
        }
        return Objects.toString(value, "NULL");
    }

    static void write(@Nullable Object value, JsonGenerator json) throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof Boolean truth) {
            json.writeBoolean(truth);
        } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            json.writeNumber(of(number));
        } else if (value instanceof byte[] bytes) {
            json.writeBinary(bytes);
        } else if (value instanceof List<?> elements) {
            json.writeStartArray();
            for (Object element : elements) {
                write(element, json);
            }
            json.writeEndArray();
        } else if (value instanceof Map<?, ?> members) {
            json.writeStartObject();
            for (Map.Entry<?, ?> member : members.entrySet()) {
                json.writeFieldName(of(member.getKey()));
                write(member.getValue(), json);
            }
            json.writeEndObject();
        } else {
            json.writeString(of(value));
        }
    }
}

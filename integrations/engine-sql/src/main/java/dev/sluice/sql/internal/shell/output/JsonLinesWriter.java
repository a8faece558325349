package dev.sluice.sql.internal.shell.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.sluice.batch.Batch;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;

/** Writes each row as a JSON object on a line of its own. For one thread. */
final class JsonLinesWriter implements RowWriter {
    private final RowType type;
    private final JsonGenerator json;

    JsonLinesWriter(RowType type, OutputStream out) throws IOException {
        this.type = type;
        this.json = ValueText.generator(new OutputStreamWriter(out, UTF_8));
    }

    @Override
    public void write(Batch batch) throws IOException {
        for (int row = 0; row < batch.rowCount(); row++) {
            json.writeStartObject();
            for (int column = 0; column < type.size(); column++) {
                json.writeFieldName(type.name(column));
                ValueText.write(batch.get(column, row), json);
            }
            json.writeEndObject();
            json.writeRaw('\n');
        }
        json.flush();
    }

    @Override
    public void finish() throws IOException {
        json.close();
    }
}

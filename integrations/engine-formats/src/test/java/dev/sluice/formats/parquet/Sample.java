package dev.sluice.formats.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.TSerializer;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;

/**
 * A Parquet file that a test makes, with parquet-column's encoders and statistics, and whose metadata it may then change.
 * A group's value is a list of its fields' values, a repeated field's is a list, and null is absent.
 */
final class Sample {
    private final MessageType schema;
    private final List<List<? extends List<?>>> groups = new ArrayList<>();
    private final ParquetProperties.Builder properties =
            ParquetProperties.builder().withMinRowCountForPageSizeCheck(1).withMaxRowCountForPageSizeCheck(1);
    private CompressionCodec codec = CompressionCodec.UNCOMPRESSED;
    private UnaryOperator<byte[]> compression = UnaryOperator.identity();
    private Consumer<FileMetaData> footerEdit = footer -> {};
    private Consumer<SampleChunk> chunkEdit = chunk -> {};

    private Sample(String fields) {
        schema = MessageTypeParser.parseMessageType("message sample {" + fields + "}");
    }

    static Sample of(String fields) {
        return new Sample(fields);
    }

    static List<Object> list(Object... values) {
        return Arrays.asList(values);
    }

    /** Adds a row group. */
    Sample rows(List<? extends List<?>> rows) {
        groups.add(rows);
        return this;
    }

    /** Adds a row group to a file of one column. */
    Sample values(Object... values) {
        return rows(Arrays.stream(values).map(Collections::singletonList).toList());
    }

    Sample writer(Consumer<ParquetProperties.Builder> edit) {
        edit.accept(properties);
        return this;
    }

    Sample pageRows(int rows) {
        return writer(writer -> writer.withPageRowCountLimit(rows));
    }

    Sample compressed(CompressionCodec codec, UnaryOperator<byte[]> compression) {
        this.codec = codec;
        this.compression = compression;
        return this;
    }

    Sample footer(Consumer<FileMetaData> edit) {
        footerEdit = footerEdit.andThen(edit);
        return this;
    }

    /** Changes the last element of the schema. */
    Sample leaf(Consumer<SchemaElement> edit) {
        return footer(footer -> edit.accept(footer.schema.get(footer.schema.size() - 1)));
    }

    Sample metadata(Consumer<ColumnMetaData> edit) {
        return footer(footer ->
                footer.row_groups.forEach(group -> group.columns.forEach(chunk -> edit.accept(chunk.meta_data))));
    }

    Sample statistics(Consumer<Statistics> edit) {
        return metadata(metadata -> edit.accept(metadata.statistics));
    }

    /** Changes each chunk once it is encoded, before it is laid out. */
    Sample chunks(Consumer<SampleChunk> edit) {
        chunkEdit = chunkEdit.andThen(edit);
        return this;
    }

    Sample withoutPageIndex() {
        return footer(footer -> footer.row_groups.forEach(group -> group.columns.forEach(chunk -> {
            chunk.setColumn_index_length(0);
            chunk.setOffset_index_length(0);
        })));
    }

    byte[] bytes() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes("PAR1".getBytes(US_ASCII));
        List<RowGroup> written = new ArrayList<>();
        List<SampleChunk> all = new ArrayList<>();
        for (List<? extends List<?>> rows : groups) {
            List<SampleChunk> chunks = encode(rows, written.size());
            chunks.forEach(chunkEdit);
            written.add(new RowGroup(
                    new ArrayList<>(
                            chunks.stream().map(chunk -> chunk.writePages(out)).toList()),
                    0,
                    rows.size()));
            all.addAll(chunks);
        }
        all.forEach(chunk -> chunk.writeIndexes(out));
        List<SchemaElement> elements = new ArrayList<>();
        describe(schema, elements);
        FileMetaData footer = new FileMetaData(
                1, elements, groups.stream().mapToLong(List::size).sum(), written);
        schema.getColumns()
                .forEach(column -> footer.addToColumn_orders(ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
        footerEdit.accept(footer);
        return withFooter(out.toByteArray(), serialize(footer));
    }

    static byte[] withFooter(byte[] body, byte[] footer) {
        return ByteBuffer.allocate(body.length + footer.length + 8)
                .order(LITTLE_ENDIAN)
                .put(body)
                .put(footer)
                .putInt(footer.length)
                .put("PAR1".getBytes(US_ASCII))
                .array();
    }

    static byte[] serialize(TBase<?, ?> structure) {
        try {
            return new TSerializer(new TCompactProtocol.Factory()).serialize(structure);
        } catch (TException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private List<SampleChunk> encode(List<? extends List<?>> rows, int group) {
        Map<ColumnDescriptor, SampleChunk> chunks = new LinkedHashMap<>();
        schema.getColumns().forEach(column -> chunks.put(column, new SampleChunk(column, group, codec, compression)));
        try (ColumnWriteStore store = properties.build().newColumnWriteStore(schema, chunks::get)) {
            RecordConsumer records = new ColumnIOFactory().getColumnIO(schema).getRecordWriter(store);
            for (List<?> row : rows) {
                records.startMessage();
                writeFields(records, schema, row);
                records.endMessage();
                records.flush();
            }
        }
        return List.copyOf(chunks.values());
    }

    private static void writeFields(RecordConsumer records, GroupType group, List<?> values) {
        for (int i = 0; i < values.size(); i++) {
            Type field = group.getType(i);
            Object value = values.get(i);
            List<?> occurrences = value == null
                    ? List.of()
                    : field.isRepetition(Type.Repetition.REPEATED) ? (List<?>) value : List.of(value);
            if (!occurrences.isEmpty()) {
                records.startField(field.getName(), i);
                occurrences.forEach(occurrence -> writeValue(records, field, occurrence));
                records.endField(field.getName(), i);
            }
        }
    }

    private static void writeValue(RecordConsumer records, Type field, Object value) {
        if (!field.isPrimitive()) {
            records.startGroup();
            writeFields(records, field.asGroupType(), (List<?>) value);
            records.endGroup();
            return;
        }
        switch (field.asPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> records.addBoolean((Boolean) value);
            case INT32 -> records.addInteger(((Number) value).intValue());
            case INT64 -> records.addLong(((Number) value).longValue());
            case FLOAT -> records.addFloat(((Number) value).floatValue());
            case DOUBLE -> records.addDouble(((Number) value).doubleValue());
            default ->
                records.addBinary(
                        value instanceof String text
                                ? Binary.fromString(text)
                                : Binary.fromConstantByteArray((byte[]) value));
        }
    }

    @SuppressWarnings("deprecation") // The converted types, which are what is wanted here.
    private static void describe(Type field, List<SchemaElement> elements) {
        SchemaElement element = new SchemaElement(field.getName())
                .setRepetition_type(
                        FieldRepetitionType.valueOf(field.getRepetition().name()));
        elements.add(element);
        if (field.getOriginalType() != null) {
            element.setConverted_type(
                    ConvertedType.valueOf(field.getOriginalType().name()));
        }
        if (!field.isPrimitive()) {
            element.setNum_children(field.asGroupType().getFieldCount());
            field.asGroupType().getFields().forEach(child -> describe(child, elements));
            return;
        }
        PrimitiveType leaf = field.asPrimitiveType();
        element.setType(SampleChunk.physical(leaf)).setType_length(leaf.getTypeLength());
        if (leaf.getDecimalMetadata() != null) {
            element.setPrecision(leaf.getDecimalMetadata().getPrecision())
                    .setScale(leaf.getDecimalMetadata().getScale());
        }
    }
}

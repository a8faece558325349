package dev.sluice.flight;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.sluice.batch.ArrowSchemas;
import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import dev.sluice.type.RowType;
import org.apache.arrow.flight.impl.Flight.FlightData;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowBuffer;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/** Writes pages as Flight's messages. It copies through arrays, which needs no JVM flag. */
final class PageEncoder {
    /** More than protobuf's tags and lengths add to a header and a body. */
    private static final int FRAMING_BYTES = 16;

    private PageEncoder() {}

    static FlightData schema(RowType type) {
        return FlightData.newBuilder()
                .setDataHeader(ByteString.copyFrom(
                        MessageSerializer.serializeMetadata(ArrowSchemas.schema(type), IpcOption.DEFAULT)))
                .build();
    }

    static FlightData page(Batch page, int maxBytes) {
        try (VectorSchemaRoot root = page.toArrow();
                ArrowRecordBatch batch = new VectorUnloader(root).getRecordBatch()) {
            ByteString header = ByteString.copyFrom(MessageSerializer.serializeMetadata(batch, IpcOption.DEFAULT));
            long bytes = FRAMING_BYTES + header.size() + batch.computeBodyLength();
            if (bytes > maxBytes) {
                throw new SluiceException(
                        LIMIT_EXCEEDED,
                        "a page has " + bytes + " bytes, and the client takes " + maxBytes
                                + ". Raise its maxPageBytes, or lower the producer's batchRows.");
            }
            return FlightData.newBuilder()
                    .setDataHeader(header)
                    .setDataBody(UnsafeByteOperations.unsafeWrap(body(batch)))
                    .build();
        }
    }

    private static byte[] body(ArrowRecordBatch batch) {
        byte[] body = new byte[(int) batch.computeBodyLength()];
        for (int index = 0; index < batch.getBuffers().size(); index++) {
            ArrowBuf buffer = batch.getBuffers().get(index);
            ArrowBuffer place = batch.getBuffersLayout().get(index);
            buffer.getBytes(buffer.readerIndex(), body, (int) place.getOffset(), (int) place.getSize());
        }
        return body;
    }
}

package dev.sluice.formats.internal.ipc;

import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.Range;
import dev.sluice.formats.internal.storage.ReadErrors;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;

/** Counts the rows of a file's first batches from their metadata, and takes the rest of its bytes to be like theirs. It blocks. */
final class RowEstimate {
    private static final int BATCHES = 8;

    /** A stream's dictionaries lie among its batches. */
    private static final int MAX_MESSAGES = 256;

    private RowEstimate() {}

    static long of(InputFile file, List<Range> ranges) {
        try {
            return count(file, ranges);
        } catch (RuntimeException e) {
            throw Faults.in("the first batches of " + file.name(), e);
        }
    }

    private static long count(InputFile file, List<Range> ranges) {
        long unread = ranges.stream().mapToLong(Range::length).sum();
        double rows = 0;
        long batchBytes = 0;
        int batches = 0;
        int messages = 0;
        for (Range range : ranges) {
            for (long at = range.offset();
                    at < range.end() && batches < BATCHES && messages < MAX_MESSAGES;
                    messages++) {
                Range prefix = new Range(at, Math.min(Framing.WORD, range.end() - at));
                Range metadata = Framing.metadata(read(file, prefix), at, range.end());
                if (metadata.length() == 0) {
                    return Math.round(rows);
                }
                Message message = Framing.message(read(file, metadata));
                long end = Framing.within("a body", metadata.end(), message.bodyLength(), range.end())
                        .end();
                if (message.headerType() == MessageHeader.RecordBatch) {
                    rows += (double) Math.max(0, ((RecordBatch) message.header(new RecordBatch())).length());
                    batchBytes += end - at;
                    batches++;
                }
                unread -= end - at;
                at = end;
            }
        }
        return Math.round(rows * (1 + unread / (double) Math.max(1, batchBytes)));
    }

    private static ByteBuffer read(InputFile file, Range range) {
        return ByteBuffer.wrap(ReadErrors.await(file.readAll(range, Runnable::run), file.name()))
                .order(ByteOrder.LITTLE_ENDIAN);
    }
}

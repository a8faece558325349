package dev.sluice.formats.internal.ipc;

import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;
import static dev.sluice.formats.internal.ipc.Faults.malformed;
import static dev.sluice.formats.internal.ipc.Framing.MAGIC;
import static dev.sluice.formats.internal.ipc.Framing.WORD;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.Range;
import dev.sluice.formats.internal.table.FileContents;
import dev.sluice.formats.internal.table.FileFormat;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;

/** Tells Arrow's file format from its stream format by the first bytes, and reads the footer or the first message. */
public final class IpcFormat implements FileFormat {
    private static final int TRAILER_BYTES = Integer.BYTES + MAGIC.length();

    @Override
    public String name() {
        return "Arrow IPC";
    }

    @Override
    public CompletableFuture<FileContents> describe(InputFile file, Executor blocking) {
        Range start = new Range(0, Math.min(WORD, file.size()));
        return read(file, start, blocking, "header", bytes -> firstMetadata(bytes, file.size()))
                .thenCompose(first -> first.map(schema -> describeStream(file, schema, blocking))
                        .orElseGet(() -> describeFile(file, blocking)));
    }

    /** Where the schema of a stream lies; empty for the file format. */
    private static Optional<Range> firstMetadata(ByteBuffer start, long size) {
        if (Framing.hasText(start, 0, MAGIC)) {
            return Optional.empty();
        }
        if (Framing.hasText(start, 0, "FEA1")) {
            throw new SluiceException(
                    UNSUPPORTED_FILE, "Feather V1 cannot be read. Save it as Feather V2, which is Arrow IPC");
        }
        // A stream of before Arrow 0.15 has no mark at all, and is known by a first length that can be true.
        int first = start.limit() < WORD ? 0 : start.getInt(0);
        if (first != Framing.CONTINUATION && (first <= 0 || first > Math.min(size, Framing.MAX_METADATA_BYTES))) {
            throw malformed("this is not an Arrow IPC file or stream");
        }
        return Optional.of(Framing.metadata(start, 0, size));
    }

    private static CompletableFuture<FileContents> describeStream(InputFile file, Range metadata, Executor blocking) {
        return read(file, metadata, blocking, "schema", bytes -> {
            Message message = Framing.message(bytes);
            if (message.headerType() != MessageHeader.Schema || message.bodyLength() != 0) {
                throw malformed("an Arrow stream must start with a schema");
            }
            StoredSchema schema = SchemaParser.parse((Schema) message.header(new Schema()));
            Range messages = new Range(metadata.end(), file.size() - metadata.end());
            return new IpcContents(
                    file, schema, List.of(), messages.length() == 0 ? List.of() : List.of(messages), true);
        });
    }

    private static CompletableFuture<FileContents> describeFile(InputFile file, Executor blocking) {
        long end = Math.max(0, file.size() - TRAILER_BYTES);
        return read(file, new Range(end, file.size() - end), blocking, "footer", trailer -> {
                    if (!Framing.hasText(trailer, Integer.BYTES, MAGIC)) {
                        throw malformed("an Arrow file must end with " + MAGIC + ", so this one is cut short");
                    }
                    Range footer = Framing.within("a footer", end - trailer.getInt(0), trailer.getInt(0), end);
                    Faults.checkLimit("the footer", footer.length(), Framing.MAX_METADATA_BYTES);
                    return footer;
                })
                .thenCompose(footer -> read(file, footer, blocking, "footer", bytes -> contents(file, bytes, footer)));
    }

    private static FileContents contents(InputFile file, ByteBuffer bytes, Range place) {
        Footer footer = Footer.getRootAsFooter(bytes);
        return new IpcContents(
                file,
                SchemaParser.parse(footer.schema()),
                blocks(footer.dictionariesLength(), footer::dictionaries, place.offset()),
                blocks(footer.recordBatchesLength(), footer::recordBatches, place.offset()),
                false);
    }

    /** In the order in which they lie. */
    private static List<Range> blocks(int count, IntFunction<Block> blockAt, long end) {
        if (count < 0) {
            throw malformed("the footer claims " + count + " blocks");
        }
        List<Range> blocks = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            Block block = blockAt.apply(index);
            Range metadata = Framing.within("metadata", block.offset(), block.metaDataLength(), end);
            Range body = Framing.within("a body", metadata.end(), block.bodyLength(), end);
            blocks.add(new Range(metadata.offset(), body.end() - metadata.offset()));
        }
        blocks.sort(Comparator.comparingLong(Range::offset));
        long free = WORD;
        for (Range block : blocks) {
            if (block.offset() < free || block.length() == 0) {
                throw malformed("the block at byte " + block.offset() + " is empty or overlaps what precedes it");
            }
            free = block.end();
        }
        return blocks;
    }

    private static <T> CompletableFuture<T> read(
            InputFile file, Range range, Executor blocking, String part, Function<ByteBuffer, T> parser) {
        return file.readAll(range, blocking).thenApply(bytes -> {
            try {
                return parser.apply(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN));
            } catch (RuntimeException e) {
                throw Faults.in("the " + part + " of " + file.name(), e);
            }
        });
    }
}

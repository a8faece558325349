package dev.sluice.formats.internal.ipc;

import static dev.sluice.formats.internal.ipc.Faults.malformed;

import dev.sluice.formats.internal.storage.Range;
import dev.sluice.formats.internal.storage.RangeStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.arrow.flatbuf.Message;
import org.jspecify.annotations.Nullable;

/** Goes through the messages in some ranges of a file, and never waits. For one thread at a time. */
final class MessageCursor {
    private final RangeStream bytes;
    private final List<Range> ranges;
    private final boolean isStream;
    private int range;
    private long position;
    private long messageStart;
    private @Nullable Range metadata;
    private @Nullable CompletableFuture<?> wait;

    /** A message, whose {@code header} holds only until more bytes are read. */
    record Framed(Message header, Range metadata, Range body) {}

    /** Unless {@code isStream}, each range holds one message. */
    MessageCursor(RangeStream bytes, List<Range> ranges, boolean isStream) {
        this.bytes = bytes;
        this.ranges = ranges;
        this.isStream = isStream;
        enter(0);
    }

    boolean isAtEnd() {
        return range == ranges.size();
    }

    long messageStart() {
        return messageStart;
    }

    /** What to wait for, since a call gave null; null if there is nothing. */
    @Nullable
    CompletableFuture<?> isBlocked() {
        return wait == null || wait.isDone() ? null : wait;
    }

    /** The next message, or null if it is not at hand or the end was met. Its body is for the caller to {@link #read}. */
    @Nullable
    Framed next() {
        long end = ranges.get(range).end();
        if (metadata == null) {
            messageStart = position;
            ByteBuffer prefix = read(position, (int) Math.min(Framing.WORD, end - position));
            if (prefix == null) {
                return null;
            }
            metadata = Framing.metadata(prefix, position, end);
        }
        if (metadata.length() == 0) {
            if (!isStream || metadata.end() != end) {
                throw malformed("an end-of-stream marker comes before the end");
            }
            enter(range + 1);
            return null;
        }
        ByteBuffer header = read(metadata.offset(), (int) metadata.length());
        if (header == null) {
            return null;
        }
        Message message = Framing.message(header);
        Framed framed =
                new Framed(message, metadata, Framing.within("a body", metadata.end(), message.bodyLength(), end));
        metadata = null;
        position = framed.body().end();
        if (!isStream || position == end) {
            enter(range + 1);
        }
        return framed;
    }

    /** Bytes that hold until the next read, which cannot start before them; null if they are not at hand. */
    @Nullable
    ByteBuffer read(long offset, int length) {
        wait = bytes.await(offset, length);
        return wait == null ? bytes.bytes(offset, length) : null;
    }

    private void enter(int index) {
        range = index;
        if (!isAtEnd()) {
            position = ranges.get(index).offset();
        }
    }
}

package dev.sluice.formats.internal.ipc;

import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;
import static dev.sluice.formats.internal.ipc.Faults.malformed;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.storage.Range;
import java.nio.ByteBuffer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MetadataVersion;

/** The bytes around the messages of a file or stream. Buffers given to it are little-endian. */
final class Framing {
    /** Starts and ends the file format. */
    static final String MAGIC = "ARROW1";

    /** The length of what precedes a message's metadata, and the multiple that everything is padded to. */
    static final int WORD = 8;

    /** Precedes a metadata length, except in what Arrow wrote before 0.15. */
    static final int CONTINUATION = -1;

    static final int MAX_METADATA_BYTES = 32 << 20;

    private Framing() {}

    static boolean hasText(ByteBuffer bytes, int at, String text) {
        return at >= 0
                && text.length() <= bytes.limit() - at
                && bytes.slice(at, text.length()).equals(US_ASCII.encode(text));
    }

    /**
     * Where the metadata lies of the message that starts at {@code offset} and cannot pass {@code end}. It is empty for
     * the end-of-stream marker.
     *
     * @param prefix a word from there on, or all that is left
     */
    static Range metadata(ByteBuffer prefix, long offset, long end) {
        boolean continued = prefix.limit() >= Integer.BYTES && prefix.getInt(0) == CONTINUATION;
        int prefixBytes = continued ? WORD : Integer.BYTES;
        if (prefix.limit() < prefixBytes) {
            throw malformed("the data is cut short");
        }
        Range metadata = within("metadata", offset + prefixBytes, prefix.getInt(prefixBytes - Integer.BYTES), end);
        Faults.checkLimit("a message's metadata", metadata.length(), MAX_METADATA_BYTES);
        return metadata;
    }

    static Message message(ByteBuffer metadata) {
        Message message = Message.getRootAsMessage(metadata);
        checkVersion(message.version());
        return message;
    }

    static void checkVersion(short version) {
        if (version != MetadataVersion.V4 && version != MetadataVersion.V5) {
            throw new SluiceException(
                    UNSUPPORTED_FILE,
                    "Arrow metadata of version V" + (version + 1) + " cannot be read, only V4 and V5");
        }
    }

    /** A range that the file claims, which must not pass {@code end}. */
    static Range within(String what, long offset, long length, long end) {
        if (offset < 0 || length < 0 || length > end - offset) {
            throw malformed(what + " of " + length + " bytes at byte " + offset + " does not fit before byte " + end
                    + ": the data is cut short or corrupt");
        }
        return new Range(offset, length);
    }
}

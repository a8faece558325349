package dev.sluice.flight;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.sluice.error.SluiceException;
import java.nio.ByteBuffer;
import java.util.UUID;

/** One destination of one task in one run of a server. It is the body of a release, and the end of a {@link Ticket}. */
record Target(UUID server, String producer, int destination) {
    static final String RELEASE_ACTION = "sluice.release.v1";

    private static final int MAX_NAME_BYTES = 1024;
    private static final int FIXED_BYTES = 2 * Long.BYTES + Integer.BYTES;

    Target {
        if (producer.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new SluiceException(LIMIT_EXCEEDED, "a producer's name has at most " + MAX_NAME_BYTES + " bytes");
        }
        if (destination < 0 || !UTF_8.newEncoder().canEncode(producer)) {
            throw new SluiceException(
                    INVALID_ARGUMENT, "a destination counts from 0, and its producer's name is valid Unicode");
        }
    }

    static Target parse(ByteString bytes) {
        if (bytes.size() < FIXED_BYTES || !bytes.substring(FIXED_BYTES).isValidUtf8()) {
            throw new SluiceException(INVALID_ARGUMENT, "the request names no destination");
        }
        ByteBuffer fixed = bytes.asReadOnlyByteBuffer();
        return new Target(
                new UUID(fixed.getLong(), fixed.getLong()),
                bytes.substring(FIXED_BYTES).toStringUtf8(),
                fixed.getInt());
    }

    ByteString toBytes() {
        ByteBuffer fixed = ByteBuffer.allocate(FIXED_BYTES)
                .putLong(server.getMostSignificantBits())
                .putLong(server.getLeastSignificantBits())
                .putInt(destination);
        return ByteString.copyFrom(fixed.array()).concat(ByteString.copyFromUtf8(producer));
    }
}

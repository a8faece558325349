package dev.sluice.flight;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import org.apache.arrow.flight.impl.Flight.FlightData;

/** The last message of an answer, and the only way to say that the data has ended: a stream that just stops does not. */
record Ending(long nextPageBytes, boolean last) {
    static final Ending UNKNOWN = new Ending(0, false);

    private static final int BYTES = Long.BYTES + 1;

    static Ending parse(FlightData message) {
        ByteBuffer bytes = message.getAppMetadata().asReadOnlyByteBuffer();
        PageDecoder.require(bytes.remaining() == BYTES, "a message is neither a page nor an ending");
        long nextPageBytes = bytes.getLong();
        byte last = bytes.get();
        PageDecoder.require(last == 0 ? nextPageBytes >= 0 : last == 1 && nextPageBytes == 0, "its ending is invalid");
        return new Ending(nextPageBytes, last == 1);
    }

    FlightData toMessage() {
        ByteBuffer bytes = ByteBuffer.allocate(BYTES).putLong(nextPageBytes).put((byte) (last ? 1 : 0));
        return FlightData.newBuilder()
                .setAppMetadata(ByteString.copyFrom(bytes.array()))
                .build();
    }
}

package dev.sluice.formats.internal.ipc;

import static dev.sluice.formats.internal.ipc.Faults.malformed;

import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * LZ4's frame format. Arrow's C++ library links its blocks, so that a match may reach into earlier ones. The decoder of
 * aircompressor cannot follow that, and the one of Commons Compress takes 200 ms for a megabyte, so blocks are decoded here.
 * Bad input runs into the bounds of an array. Checksums, which Arrow's writers leave out, are skipped.
 */
final class Lz4Frame {
    private static final int MAGIC = 0x184D2204;
    private static final int VERSION_AND_DICTIONARY = 0xC1;
    private static final int VERSION_1 = 0x40;
    private static final int HAS_BLOCK_CHECKSUMS = 0x10;
    private static final int HAS_CONTENT_SIZE = 0x08;
    private static final int STORED = Integer.MIN_VALUE;
    private static final int MIN_MATCH = 4;
    private static final int BLOCK_BYTES = 1 << 16;

    /** Independent blocks of up to 64 KiB with no checksums, and the checksum of that. */
    private static final byte[] DESCRIPTOR = {0x60, 0x40, (byte) 0x82};

    private final byte[] input;
    private final byte[] output;
    private int read;
    private int written;

    private Lz4Frame(byte[] input, byte[] output) {
        this.input = input;
        this.output = output;
    }

    /** Returns the length of the frame. */
    static int compress(byte[] input, byte[] output) {
        Compressor blocks = new Lz4Compressor();
        ByteBuffer frame = ByteBuffer.wrap(output).order(ByteOrder.LITTLE_ENDIAN);
        frame.putInt(MAGIC).put(DESCRIPTOR);
        for (int from = 0; from < input.length; from += BLOCK_BYTES) {
            int length = Math.min(BLOCK_BYTES, input.length - from);
            int at = frame.position() + Integer.BYTES;
            int packed = blocks.compress(input, from, length, output, at, output.length - at);
            if (packed < length) {
                frame.putInt(packed).position(at + packed);
            } else {
                frame.putInt(STORED | length).put(input, from, length);
            }
        }
        return frame.putInt(0).position();
    }

    /** Returns the length of the content. */
    static int decompress(byte[] input, int offset, int length, byte[] output) {
        ByteBuffer frame = ByteBuffer.wrap(input, offset, length).order(ByteOrder.LITTLE_ENDIAN);
        int magic = frame.getInt();
        int flags = frame.get();
        if (magic != MAGIC || (flags & VERSION_AND_DICTIONARY) != VERSION_1) {
            throw malformed("a compressed buffer is not an LZ4 frame");
        }
        frame.position(frame.position() + DESCRIPTOR.length - 1 + ((flags & HAS_CONTENT_SIZE) == 0 ? 0 : Long.BYTES));
        Lz4Frame decoder = new Lz4Frame(input, output);
        for (int header = frame.getInt(); header != 0; header = frame.getInt()) {
            int size = header & ~STORED;
            decoder.read = frame.position();
            frame.position(decoder.read + size);
            if (header < 0) {
                decoder.copyLiterals(size);
            } else {
                decoder.decodeBlock(frame.position());
            }
            frame.position(frame.position() + ((flags & HAS_BLOCK_CHECKSUMS) == 0 ? 0 : Integer.BYTES));
        }
        return decoder.written;
    }

    private void decodeBlock(int end) {
        while (read < end) {
            int token = nextByte();
            copyLiterals(length(token >> 4));
            if (read < end) {
                int distance = nextByte() | nextByte() << Byte.SIZE;
                copyMatch(distance, length(token & 15) + MIN_MATCH);
            }
        }
        if (read != end) {
            throw malformed("an LZ4 block runs past its end");
        }
    }

    private int length(int nibble) {
        int length = nibble;
        for (boolean more = nibble == 15; more && length <= output.length; ) {
            int part = nextByte();
            length += part;
            more = part == 255;
        }
        return length;
    }

    private void copyLiterals(int length) {
        System.arraycopy(input, read, output, written, length);
        read += length;
        written += length;
    }

    /** A match that is longer than its distance repeats, so each copy can be twice as long as the last. */
    private void copyMatch(int distance, int length) {
        if (distance == 0) {
            throw malformed("an LZ4 match has no distance");
        }
        int from = written - distance;
        for (int left = length; left > 0; ) {
            int part = Math.min(left, written - from);
            System.arraycopy(output, from, output, written, part);
            written += part;
            left -= part;
        }
    }

    private int nextByte() {
        return Byte.toUnsignedInt(input[read++]);
    }
}

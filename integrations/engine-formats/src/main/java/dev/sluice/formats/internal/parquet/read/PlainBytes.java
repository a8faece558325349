package dev.sluice.formats.internal.parquet.read;

import java.nio.ByteBuffer;

/** Strings that each follow their length. */
final class PlainBytes implements ValueDecoder {
    private final byte[] bytes;
    private final int end;
    private int next;

    PlainBytes(ByteBuffer data) {
        this.bytes = data.array();
        this.next = data.arrayOffset() + data.position();
        this.end = next + data.remaining();
    }

    @Override
    public void read(Values out, int count) {
        BadPageException.check(count <= (end - next) / Integer.BYTES, "a page has fewer values than it says");
        out.expect(count);
        int at = next;
        for (int i = 0; i < count; i++) {
            int length = lengthAt(at);
            out.add(bytes, at + Integer.BYTES, length);
            at += Integer.BYTES + length;
        }
        next = at;
    }

    @Override
    public void skip(int count) {
        int at = next;
        for (int i = 0; i < count; i++) {
            at += Integer.BYTES + lengthAt(at);
        }
        next = at;
    }

    private int lengthAt(int at) {
        int room = end - at - Integer.BYTES;
        int length = room < 0 ? -1 : Words.intAt(bytes, at);
        BadPageException.check(length >= 0 && length <= room, "a string runs past the end of its page");
        return length;
    }
}

package dev.sluice.formats.internal.parquet.read;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;

/** Values of one width that follow each other. */
final class PlainFixed implements ValueDecoder {
    private final byte[] bytes;
    private final int end;
    private final int width;
    private int next;

    PlainFixed(ByteBuffer data, int width) {
        this.bytes = data.array();
        this.next = data.arrayOffset() + data.position();
        this.end = next + data.remaining();
        this.width = width;
    }

    @Override
    public void read(Values out, int count) {
        int start = take(count);
        out.expect(count);
        if (!out.areWords) {
            for (int i = 0; i < count; i++) {
                out.add(bytes, start + i * width, width);
            }
            return;
        }
        long[] words = out.words;
        int at = out.count;
        if (width == Long.BYTES) {
            ByteBuffer.wrap(bytes, start, count * width)
                    .order(LITTLE_ENDIAN)
                    .asLongBuffer()
                    .get(words, at, count);
        } else {
            for (int i = 0; i < count; i++) {
                words[at + i] = Words.intAt(bytes, start + i * Integer.BYTES);
            }
        }
        out.count += count;
    }

    @Override
    public void read(Values out, Picks picks) {
        if (!out.areWords) {
            ValueDecoder.super.read(out, picks);
            return;
        }
        int origin = take(picks.span()) - picks.base() * width;
        out.expect(picks.count());
        long[] words = out.words;
        int[] rows = picks.rows();
        int shift = out.count - picks.from();
        if (width == Long.BYTES) {
            for (int i = picks.from(), to = picks.to(); i < to; i++) {
                words[shift + i] = Words.longAt(bytes, origin + rows[i] * Long.BYTES);
            }
        } else {
            for (int i = picks.from(), to = picks.to(); i < to; i++) {
                words[shift + i] = Words.intAt(bytes, origin + rows[i] * Integer.BYTES);
            }
        }
        out.count += picks.count();
    }

    @Override
    public void skip(int count) {
        take(count);
    }

    /** Moves past values, and returns where they start. */
    private int take(int count) {
        BadPageException.check((long) count * width <= end - next, "a page has fewer values than it says");
        int start = next;
        next += count * width;
        return start;
    }
}

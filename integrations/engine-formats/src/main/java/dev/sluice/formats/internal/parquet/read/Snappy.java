package dev.sluice.formats.internal.parquet.read;

/**
 * Decodes a Snappy block: literals, and copies of earlier output.
 *
 * <p>Plain numbers compress to a short literal and a short copy for each value, and decoding those is most of a scan's time.
 * One load here takes in both, which is more than twice as fast as aircompressor's decoder on such pages.
 */
final class Snappy {
    private static final int LITERAL = 0;
    private static final int NEAR_COPY = 1;
    private static final int FAR_COPY = 3;

    /** The bits of a tag that are all zero for a literal of up to 4 bytes. */
    private static final int SHORT_LITERAL_MASK = 0xF3;

    /** Whole words are moved only this far from either end, which covers a short literal and the longest copy. */
    private static final int MARGIN = 80;

    private final byte[] in;
    private final int end;
    private final byte[] out;
    private final int length;
    private int read;
    private int written;

    private Snappy(byte[] in, int at, int size, byte[] out, int length) {
        this.in = in;
        this.read = at;
        this.end = at + size;
        this.out = out;
        this.length = length;
    }

    /** Writes at most {@code length} bytes to the start of {@code out}; returns how many the block has. */
    static int decompress(byte[] in, int at, int size, byte[] out, int length) {
        Snappy block = new Snappy(in, at, size, out, length);
        // The block starts with its length, which the page's header has given already.
        do {
            check(block.read < block.end);
        } while (in[block.read++] < 0);
        while (block.read < block.end) {
            block.decodeCommonElements();
            if (block.read < block.end) {
                block.decodeAnyElement();
            }
        }
        return block.written;
    }

    /** Goes on until an element is long, odd or wrong, or an end is near. */
    private void decodeCommonElements() {
        byte[] source = in;
        byte[] target = out;
        int from = read;
        int to = written;
        for (int lastFrom = end - MARGIN, lastTo = length - MARGIN; from < lastFrom && to < lastTo; ) {
            long word = Words.longAt(source, from);
            int tag = (int) word & 0xFF;
            if ((tag & SHORT_LITERAL_MASK) == 0) {
                int size = (tag >>> 2) + 1;
                Words.setLongAt(target, to, word >>> Byte.SIZE);
                to += size;
                from += 1 + size;
                word >>>= Byte.SIZE * (1 + size);
                tag = (int) word & 0xFF;
                if ((tag & 3) == LITERAL) {
                    continue;
                }
            } else if ((tag & 3) == LITERAL) {
                int size = (tag >>> 2) + 1;
                if (size > 2 * Long.BYTES) {
                    break;
                }
                Words.setLongAt(target, to, Words.longAt(source, from + 1));
                Words.setLongAt(target, to + Long.BYTES, Words.longAt(source, from + 1 + Long.BYTES));
                to += size;
                from += 1 + size;
                continue;
            }
            // Masks and not branches tell the two kinds of copy apart, as they come in no pattern.
            int near = -(tag & NEAR_COPY);
            int trailer = (int) (word >>> Byte.SIZE);
            int size = ((((tag >>> 2) & 7) + 4) & near) | (((tag >>> 2) + 1) & ~near);
            int distance = ((((tag & 0xE0) << 3) | (trailer & 0xFF)) & near) | (trailer & 0xFFFF & ~near);
            int origin = to - distance;
            if ((tag & 3) == FAR_COPY || distance < Long.BYTES || origin < 0) {
                break;
            }
            Words.setLongAt(target, to, Words.longAt(target, origin));
            if (size > Long.BYTES) {
                Words.setLongAt(target, to + Long.BYTES, Words.longAt(target, origin + Long.BYTES));
                for (int done = 2 * Long.BYTES; done < size; done += Long.BYTES) {
                    Words.setLongAt(target, to + done, Words.longAt(target, origin + done));
                }
            }
            to += size;
            from += 1 + (tag & 3);
        }
        read = from;
        written = to;
    }

    private void decodeAnyElement() {
        int tag = in[read++] & 0xFF;
        int high = tag >>> 2;
        switch (tag & 3) {
            case LITERAL -> literal(1 + (high < 60 ? high : trailer(high - 59)));
            case NEAR_COPY -> copy(4 + (high & 7), ((high >>> 3) << Byte.SIZE) + trailer(1));
            case FAR_COPY -> copy(1 + high, trailer(4));
            default -> copy(1 + high, trailer(2));
        }
    }

    private long trailer(int bytes) {
        check(bytes <= end - read);
        read += bytes;
        return Words.partialLongAt(in, read - bytes, bytes);
    }

    private void literal(long size) {
        check(size <= end - read && size <= length - written);
        System.arraycopy(in, read, out, written, (int) size);
        read += (int) size;
        written += (int) size;
    }

    /** A copy may overlap what it writes, and so repeat a pattern. */
    private void copy(int size, long distance) {
        check(distance > 0 && distance <= written && size <= length - written);
        for (int to = written, last = written + size; to < last; to++) {
            out[to] = out[to - (int) distance];
        }
        written += size;
    }

    private static void check(boolean holds) {
        BadPageException.check(holds, "a page is not valid SNAPPY data");
    }
}

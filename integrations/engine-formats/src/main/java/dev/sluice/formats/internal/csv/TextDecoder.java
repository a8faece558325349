package dev.sluice.formats.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.batch.Column;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.Type;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;
import java.util.Arrays;
import java.util.List;

/** Decodes a VARCHAR column. An empty cell is null unless it is quoted. */
final class TextDecoder implements ColumnDecoder {
    private static final int MAX_BYTES_PER_CHAR = 3;

    private final CharsetEncoder encoder = UTF_8.newEncoder().onMalformedInput(CodingErrorAction.REPLACE);
    private final List<String> nullSpellings;
    private final List<String> quotedNullSpellings;
    private final boolean padded;
    private final int[] offsets;
    private final boolean[] nulls;
    private byte[] bytes = {};
    private boolean hasNulls;

    TextDecoder(List<String> nullSpellings, List<String> quotedNullSpellings, boolean padded, int capacity) {
        this.nullSpellings = nullSpellings;
        this.quotedNullSpellings = quotedNullSpellings;
        this.padded = padded;
        this.offsets = new int[capacity + 1];
        this.nulls = new boolean[capacity];
    }

    @Override
    public void set(int row, char[] text, int start, int end, boolean quoted) {
        boolean trim = padded && !quoted;
        int from = trim ? Words.trimStart(text, start, end) : start;
        int to = trim ? Words.trimEnd(text, from, end) : end;
        List<String> spellings = quoted ? quotedNullSpellings : nullSpellings;
        boolean isNull =
                (from == to && !quoted) || (!spellings.isEmpty() && Words.indexOf(spellings, text, from, to) >= 0);
        nulls[row] = isNull;
        hasNulls |= isNull;
        offsets[row + 1] = isNull ? offsets[row] : append(text, from, to - from, offsets[row]);
    }

    @Override
    public Column build(MemoryPool memory, int rows) {
        Column column = Column.ofBytes(memory, Type.VARCHAR, bytes, offsets, hasNulls ? nulls : null, rows);
        hasNulls = false;
        // Otherwise each column of a wide file would keep room for the longest cell that it ever had.
        if (bytes.length > 8 * offsets[rows] && rows > 0) {
            bytes = new byte[0];
        }
        return column;
    }

    private int append(char[] text, int from, int length, int at) {
        byte[] target = room(at + length);
        int seen = 0;
        for (int index = 0; index < length; index++) {
            char c = text[from + index];
            target[at + index] = (byte) c;
            seen |= c;
        }
        if (seen < 0x80) {
            return at + length;
        }
        int most = MAX_BYTES_PER_CHAR * length;
        ByteBuffer encoded = ByteBuffer.wrap(room(at + most), at, most);
        encoder.reset().encode(CharBuffer.wrap(text, from, length), encoded, true);
        return encoded.position();
    }

    private byte[] room(int length) {
        if (length > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(length, 2 * bytes.length));
        }
        return bytes;
    }
}

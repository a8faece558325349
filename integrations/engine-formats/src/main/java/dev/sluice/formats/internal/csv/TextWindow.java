package dev.sluice.formats.internal.csv;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.error.ErrorCode.MALFORMED_FILE;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.Range;
import dev.sluice.memory.MemoryCharge;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.LongFunction;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Moves through the text of a file, gzipped or not, and knows the line that it is at. Its calls block, and are made by one
 * thread at a time.
 */
final class TextWindow implements AutoCloseable {
    /** The most characters in a row, with its line break, and so in a cell. */
    static final int MAX_ROW = 1 << 21;

    private static final int READ_BYTES = 1 << 16;
    private static final int MIN_READ_BYTES = 1 << 10;
    private static final byte[] GZIP_MAGIC = {0x1f, (byte) 0x8b};

    private final InputFile file;
    private final CharsetDecoder decoder;
    private final LongFunction<MemoryCharge> memory;
    private @Nullable InputStream input;
    private @Nullable MemoryCharge charge;
    private ByteBuffer bytes = ByteBuffer.allocate(0);
    private CharBuffer chars = CharBuffer.allocate(0);
    private boolean atStart = true;
    private boolean inputEnded;
    private boolean ended;
    private long line = 1;

    TextWindow(InputFile file, Charset charset, LongFunction<MemoryCharge> memory) {
        this.file = file;
        this.decoder = charset.newDecoder();
        this.memory = memory;
    }

    /** The text ahead, less a byte-order mark: about {@code length} characters or more, unless the file ends. */
    String peek(int length) {
        try {
            fill(length);
        } catch (IOException | UncheckedIOException e) {
            throw new SluiceException(MALFORMED_FILE, "the gzip data is cut short or corrupt", e).in(placeReached());
        }
        return new String(chars.array(), 0, chars.position());
    }

    /** Whether the last {@link #peek} gave all that is left. */
    boolean ended() {
        return ended;
    }

    boolean isCompressed() {
        return input instanceof GzipCompressorInputStream;
    }

    /** Moves to the first row, which may lie further on than a chunk is long. */
    void skip(int length) {
        String text = peek(length + 2);
        drop(text, Math.min(length, text.length()));
    }

    /** The next whole rows, of about {@code length} characters, or null at the end. */
    @Nullable
    Chunk nextChunk(Dialect dialect, int length) {
        for (int wanted = length; ; wanted = Math.min(2 * wanted, MAX_ROW + 2)) {
            String text = peek(wanted);
            int end = ended ? text.length() : dialect.wholeRecords(text);
            if (end > 0) {
                // A long cell is also held by the parser, and as UTF-8.
                MemoryCharge held = memory.apply((wanted > length ? 6L : 2L) * end);
                Chunk chunk = new Chunk(text.substring(0, end), line, held);
                drop(text, end);
                return chunk;
            }
            if (ended) {
                return null;
            }
            if (wanted > MAX_ROW) {
                throw rowTooLong().in(file.name() + ", line " + line);
            }
        }
    }

    static SluiceException rowTooLong() {
        return new SluiceException(
                LIMIT_EXCEEDED,
                "a row is longer than " + MAX_ROW
                        + " characters. If a quote that is never closed is the cause, set quote");
    }

    @Override
    public void close() {
        if (charge != null) {
            charge.close();
        }
        try {
            if (input != null) {
                input.close();
            }
        } catch (IOException ignored) {
            // Nothing was written, and what was read stands.
        }
    }

    private void drop(String text, int length) {
        line += Lines.count(text, length);
        chars.flip().position(length).compact();
    }

    private void fill(int length) throws IOException {
        InputStream source = input == null ? open() : input;
        while (!ended && chars.position() < length) {
            if (chars.capacity() - chars.position() < 2) {
                grow(length + 2);
            }
            chars.limit(Math.min(chars.capacity(), length + 2));
            CoderResult result = decoder.decode(bytes, chars, inputEnded);
            chars.limit(chars.capacity());
            if (result.isError()) {
                throw new SluiceException(
                                MALFORMED_FILE,
                                "the bytes are not " + decoder.charset() + " text. If this is CSV, set charset")
                        .in(placeReached());
            }
            if (atStart && chars.position() > 0) {
                atStart = false;
                chars.flip().position(chars.get(0) == '\ufeff' ? 1 : 0).compact();
            }
            if (result.isUnderflow()) {
                ended = inputEnded;
                read(source);
            }
        }
    }

    private void read(InputStream source) throws IOException {
        bytes.compact();
        int count = source.read(bytes.array(), bytes.position(), bytes.remaining());
        inputEnded = count < 0;
        bytes.position(bytes.position() + Math.max(count, 0)).flip();
    }

    /** Grows by steps, so that a small file gets a small buffer. */
    private void grow(int most) {
        int capacity = Math.min(most, Math.max(4 * chars.capacity(), bytes.capacity()));
        recharge(bytes.capacity(), capacity);
        chars = CharBuffer.allocate(capacity).put(chars.flip());
    }

    private void recharge(int byteCapacity, int charCapacity) {
        MemoryCharge larger = memory.apply(byteCapacity + 2L * charCapacity);
        if (charge != null) {
            charge.close();
        }
        charge = larger;
    }

    private InputStream open() throws IOException {
        int capacity = (int) Math.max(MIN_READ_BYTES, Math.min(READ_BYTES, file.size()));
        recharge(capacity, 0);
        bytes = ByteBuffer.allocate(capacity).limit(0);
        PushbackInputStream stored =
                new PushbackInputStream(file.openStream(new Range(0, file.size())), GZIP_MAGIC.length);
        input = stored;
        byte[] magic = stored.readNBytes(GZIP_MAGIC.length);
        stored.unread(magic);
        boolean named = file.name().toLowerCase(Locale.ROOT).endsWith(".gz");
        if (Arrays.equals(magic, GZIP_MAGIC) || named) {
            input = GzipCompressorInputStream.builder()
                    .setInputStream(stored)
                    .setDecompressConcatenated(true)
                    .get();
        }
        return input;
    }

    private String placeReached() {
        return file.name() + ", line "
                + (line + Lines.count(new String(chars.array(), 0, chars.position()), chars.position()));
    }
}

package dev.sluice.formats.internal.storage;

import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;

import dev.sluice.error.SluiceException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One stream of a {@link ReadAhead}: windows that slide over its ranges. For one thread at a time.
 *
 * <p>The windows are in the order of their ends, and have every byte of the ranges from the last offset that was asked for
 * up to {@code unread}. Bytes that lie across windows are copied to a new one, which takes the place of those it covers.
 */
final class WindowedStream implements RangeStream {
    private static final int MIN_WINDOW = 4 << 10;
    private static final int MAX_WINDOW = 8 << 20;

    /** Ranges this near share a window, as the gap is cheaper than another buffer. */
    private static final int MAX_GAP = 4 << 10;

    private final InputFile file;
    private final List<Range> spans;
    private final long share;
    private final int windowLength;
    private final SourceMemory memory;
    private final Consumer<List<Window>> filler;
    private final Deque<Window> windows = new ArrayDeque<>(4);
    private long held;

    /** The first byte that no window has had, and the first span that may end after it. */
    private long unread;

    private int span;

    /** The window with the bytes that were last found to be at hand. */
    private @Nullable Window current;

    WindowedStream(InputFile file, List<Range> spans, long share, SourceMemory memory, Consumer<List<Window>> filler) {
        this.file = file;
        this.spans = spans;
        this.share = Math.max(MIN_WINDOW, share);
        this.windowLength = (int) Math.max(MIN_WINDOW, Math.min(MAX_WINDOW, share / 2));
        this.memory = memory;
        this.filler = filler;
    }

    /** Checks ranges against the file, and joins those that are near. */
    static List<Range> join(InputFile file, List<Range> ranges) {
        List<Range> spans = new ArrayList<>(1);
        for (Range range : ranges) {
            Range last = spans.isEmpty() ? null : spans.get(spans.size() - 1);
            if (!range.isWithin(file.size())) {
                throw ReadErrors.outside(file, range);
            } else if (last != null && range.offset() < last.offset()) {
                throw misplaced(file, range.offset(), range.length());
            } else if (last != null && range.offset() - last.end() <= MAX_GAP) {
                spans.set(
                        spans.size() - 1, new Range(last.offset(), Math.max(last.end(), range.end()) - last.offset()));
            } else {
                spans.add(range);
            }
        }
        return spans;
    }

    @Override
    public @Nullable CompletableFuture<?> await(long offset, int length) {
        if (length == 0 || (current != null && current == windows.peekFirst() && holds(current, offset, length))) {
            return null;
        }
        current = null;
        dropUpTo(offset);
        List<Window> added = new ArrayList<>(2);
        if (!addNeededWindow(offset, length, added)) {
            return SourceMemory.PAUSE;
        }
        addEarlyWindows(added);
        filler.accept(added);

        for (Window window : windows) {
            if (window.offset >= offset + length) {
                break;
            }
            if (!window.read().isDone()) {
                return window.read();
            }
            ReadErrors.await(window.read(), file.name());
            if (holds(window, offset, length)) {
                current = window;
                return null;
            }
        }
        current = stitch(offset, length);
        return current == null ? SourceMemory.PAUSE : null;
    }

    @Override
    public ByteBuffer bytes(long offset, int length) {
        return length == 0
                ? ByteBuffer.allocate(0).order(ByteOrder.LITTLE_ENDIAN)
                : Objects.requireNonNull(current, "no bytes are at hand").bytes(offset, length);
    }

    @Override
    public void giveUp(long end) {
        current = null;
        dropUpTo(end);
    }

    /** Adds the windows that the share and the memory limit have room for. The caller starts to fill them. */
    void addEarlyWindows(List<Window> added) {
        for (int length = nextLength(); length > 0 && length <= share - held; length = nextLength()) {
            if (!tryToAdd(length, added)) {
                return;
            }
        }
    }

    void close() {
        current = null;
        span = spans.size();
        dropUpTo(Long.MAX_VALUE);
    }

    /** Returns false if memory has to be reserved first. */
    private boolean addNeededWindow(long offset, int length, List<Window> added) {
        if (length < 0 || offset < (windows.isEmpty() ? unread : windows.getFirst().offset)) {
            throw misplaced(file, offset, length);
        }
        if (length <= unread - offset) {
            return true;
        }
        long from = Math.max(unread, offset);
        unread = from;
        int usual = nextLength();
        if (usual == 0
                || offset < spans.get(span).offset()
                || length > spans.get(span).end() - offset) {
            throw misplaced(file, offset, length);
        }
        int needed = (int) (offset + length - from);
        if (usual > needed && tryToAdd(usual, added)) {
            return true;
        }
        HeapBuffer buffer = memory.tryTake(needed, 0);
        if (buffer != null) {
            add(buffer, needed, added);
        }
        return buffer != null;
    }

    /** Moves {@code unread} into a span, and returns the length of a window there, or 0 after the last. */
    private int nextLength() {
        for (; span < spans.size(); span++) {
            Range range = spans.get(span);
            unread = Math.max(unread, range.offset());
            if (unread < range.end()) {
                return (int) Math.min(windowLength, range.end() - unread);
            }
        }
        return 0;
    }

    private boolean tryToAdd(int length, List<Window> added) {
        try {
            add(memory.take(length), length, added);
            return true;
        } catch (SluiceException e) {
            if (e.code() != MEMORY_LIMIT) {
                throw e;
            }
            return false;
        }
    }

    private void add(HeapBuffer buffer, int length, List<Window> added) {
        Window window = new Window(buffer, unread, length);
        windows.addLast(window);
        added.add(window);
        held += length;
        unread += length;
    }

    /** Null if memory has to be reserved first. */
    private @Nullable Window stitch(long offset, int length) {
        long covered = offset;
        for (Window window : windows) {
            covered = window.offset <= covered ? window.end() : covered;
        }
        if (covered < offset + length) {
            throw misplaced(file, offset, length);
        }
        HeapBuffer buffer = memory.tryTake(length, 0);
        if (buffer == null) {
            return null;
        }
        Window whole = new Window(buffer, offset, length);
        windows.forEach(window -> window.copyTo(whole));
        dropUpTo(whole.end());
        windows.addFirst(whole);
        held += length;
        return whole;
    }

    private void dropUpTo(long end) {
        while (!windows.isEmpty() && windows.getFirst().end() <= end) {
            Window window = windows.removeFirst();
            held -= window.length;
            window.close();
        }
    }

    private static boolean holds(Window window, long offset, int length) {
        return offset >= window.offset && length >= 0 && length <= window.end() - offset;
    }

    private static SluiceException misplaced(InputFile file, long offset, long length) {
        return new SluiceException(
                MALFORMED_FILE,
                file.name() + " claims " + length + " bytes at offset " + offset + ", outside their part of the file");
    }
}

package dev.sluice.internal.sort;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.BlockBuilder;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.Rows;
import dev.sluice.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted streams of blocks, of which it holds one each. Its owner feeds it while it {@link #needsInput}, and
 * otherwise calls {@link #next}. Tied rows come in the order of their streams. One thread.
 *
 * <p>The streams form a heap on the first word of their next row, and only rows that tie there are compared in full. The
 * top stream gives a whole run of rows for one adjustment of the heap. What a stream gives to one output is consecutive,
 * so it is copied in one piece, and a selection interleaves the pieces.
 */
public final class SortedMerge implements AutoCloseable {
    private final SortOrder order;
    private final KeyWords firstKey;
    private final boolean onlyKeyHasWords;
    private final Decoded decoded = new Decoded();

    /** The streams that have a row. */
    private final Cursor[] heap;

    /** The streams that have neither a row nor ended. */
    private final ArrayDeque<Cursor> hungry = new ArrayDeque<>();

    private int heapSize;

    public SortedMerge(SortOrder order, int streams) {
        Type keyType = order.type().type(order.channel(0));
        this.order = order;
        this.firstKey = new KeyWords(keyType, order.keys().get(0));
        this.onlyKeyHasWords = order.keys().size() == 1 && !NestedKeys.isNested(keyType);
        this.heap = new Cursor[streams];
        for (int stream = 0; stream < streams; stream++) {
            hungry.add(new Cursor(stream));
        }
    }

    public boolean needsInput() {
        return !hungry.isEmpty();
    }

    /** How many streams must be given a block, or ended, before {@link #next}. */
    int neededStreams() {
        return hungry.size();
    }

    /** The stream that {@link #add} and {@link #endStream} now speak for. */
    public int neededStream() {
        return hungry.element().stream;
    }

    /** Takes over the next block of the needed stream. */
    public void add(Block block) {
        if (block.rowCount() == 0) {
            block.close();
            return;
        }
        Cursor cursor = hungry.remove();
        cursor.hold(block);
        int at = heapSize++;
        heap[at] = cursor;
        firstKey.firstWords(decoded.set(block.column(order.channel(0))), cursor.words);
        for (; at > 0 && precedes(cursor, heap[(at - 1) / 2]); at = (at - 1) / 2) {
            swap(at, (at - 1) / 2);
        }
    }

    /** Says that the needed stream has no more blocks. */
    public void endStream() {
        hungry.remove();
    }

    public boolean isFinished() {
        return heapSize == 0 && hungry.isEmpty();
    }

    /** Hands over at least one row, stopping at the caps or at the end of a block. It must not be finished or need input. */
    public Block next(Pool pool, int maxRows, long maxBytes) {
        List<Cursor> givers = new ArrayList<>();
        int[] picks = new int[(int) Math.min(maxRows, rowsHeld())];
        int count = 0;
        Cursor top;
        long bytesLeft = maxBytes;
        do {
            top = heap[0];
            if (top.row == top.firstGiven) {
                top.piece = givers.size();
                givers.add(top);
            }
            int run = advance(top, (int) Math.max(1, Math.min(picks.length - count, bytesLeft / top.rowBytes)));
            Arrays.fill(picks, count, count + run, top.piece);
            count += run;
            bytesLeft -= run * top.rowBytes;
            if (top.row < top.rowCount) {
                siftDown();
            }
        } while (top.row < top.rowCount && count < picks.length && bytesLeft > 0);

        Block output =
                givers.size() == 1 ? top.block().slice(top.firstGiven, count) : gather(pool, givers, picks, count);
        givers.forEach(giver -> giver.firstGiven = giver.row);
        if (top.row == top.rowCount) {
            top.drop();
            hungry.add(top);
            heap[0] = heap[--heapSize];
            siftDown();
        }
        return output;
    }

    /** About what closing it would free. */
    long bytesHeld() {
        long bytes = 0;
        for (int i = 0; i < heapSize; i++) {
            bytes += heap[i].rowBytes * heap[i].rowCount;
        }
        return bytes;
    }

    /** Names each stream whose block it holds, with how many of that block's rows it has yet to give. */
    void forEachHeld(BiConsumer<Integer, Integer> action) {
        for (int i = 0; i < heapSize; i++) {
            action.accept(heap[i].stream, heap[i].rowCount - heap[i].row);
        }
    }

    @Override
    public void close() {
        while (heapSize > 0) {
            heap[--heapSize].drop();
        }
    }

    private long rowsHeld() {
        long rows = 0;
        for (int i = 0; i < heapSize; i++) {
            rows += heap[i].rowCount - heap[i].row;
        }
        return rows;
    }

    /** Moves the top stream past its rows that precede every other stream's, up to a limit; returns how many. */
    private int advance(Cursor top, int limit) {
        int start = top.row;
        int end = start + Math.min(limit, top.rowCount - start);
        if (heapSize == 1) {
            top.row = end;
        } else {
            Cursor rival = heap[firstChild(0)];
            do {
                top.row++;
            } while (top.row < end && precedes(top, rival));
        }
        return top.row - start;
    }

    /** Copies each giver's piece, and turns {@code picks} from the piece of each row into its place in the copy. */
    private Block gather(Pool pool, List<Cursor> givers, int[] picks, int count) {
        int[] nextOfPiece = new int[givers.size()];
        try (BlockBuilder pieces = new BlockBuilder(pool, order.type())) {
            pieces.expect(count);
            for (Cursor giver : givers) {
                int given = giver.row - giver.firstGiven;
                nextOfPiece[giver.piece] = pieces.rowCount();
                pieces.append(giver.block(), Rows.range(giver.firstGiven, given), given);
            }
            for (int i = 0; i < count; i++) {
                picks[i] = nextOfPiece[picks[i]]++;
            }
            try (Block copy = pieces.build()) {
                return copy.select(picks, count);
            }
        }
    }

    private void siftDown() {
        for (int at = 0; 2 * at + 1 < heapSize; ) {
            int child = firstChild(at);
            if (precedes(heap[at], heap[child])) {
                return;
            }
            swap(at, child);
            at = child;
        }
    }

    /** The child whose row comes first. */
    private int firstChild(int parent) {
        int left = 2 * parent + 1;
        return left + 1 < heapSize && precedes(heap[left + 1], heap[left]) ? left + 1 : left;
    }

    private boolean precedes(Cursor left, Cursor right) {
        long word = left.words[left.row];
        long other = right.words[right.row];
        if (word != other) {
            return word < other;
        }
        boolean equal = onlyKeyHasWords && firstKey.nextDepth(0, word) == KeyWords.END;
        int comparison = equal ? 0 : order.compare(left.block(), left.row, right.block(), right.row);
        return comparison == 0 ? left.stream < right.stream : comparison < 0;
    }

    private void swap(int first, int second) {
        Cursor moved = heap[first];
        heap[first] = heap[second];
        heap[second] = moved;
    }

    /** A stream's block, and how far the merge has come in it. */
    private static final class Cursor {
        final int stream;
        long[] words = {};
        int rowCount;
        long rowBytes;
        int row;

        /** The rows from here to {@link #row} belong to the output being made, as its piece number {@link #piece}. */
        int firstGiven;

        int piece;
        private @Nullable Block block;

        Cursor(int stream) {
            this.stream = stream;
        }

        Block block() {
            return Objects.requireNonNull(block);
        }

        void hold(Block rows) {
            block = rows;
            rowCount = rows.rowCount();
            rowBytes = Math.max(1, rows.bytes() / rowCount);
            row = 0;
            firstGiven = 0;
            words = words.length < rowCount ? new long[rowCount] : words;
        }

        void drop() {
            block().close();
            block = null;
        }
    }
}

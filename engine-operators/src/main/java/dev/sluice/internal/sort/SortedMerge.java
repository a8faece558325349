package dev.sluice.internal.sort;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.BlockBuilder;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.Rows;
import dev.sluice.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted streams of blocks, of which it holds one each. Its owner feeds it while it {@link #needsInput}, and
 * otherwise calls {@link #next}. Tied rows come in the order of their streams. One thread.
 *
 * <p>The streams meet in a {@link Tournament} on the first word of their next row, and only rows that tie there are compared
 * in full. A stream that wins twice gives a whole run of rows for one more round. What a stream gives to one output is
 * consecutive, so it is copied in one piece, and a selection interleaves the pieces.
 */
public final class SortedMerge implements AutoCloseable {
    private final SortOrder order;
    private final KeyWords firstKey;
    private final boolean onlyKeyHasWords;
    private final Decoded decoded = new Decoded();

    private final Cursor[] cursors;
    private final Tournament tournament;

    /** The streams that have neither a row nor ended. */
    private final ArrayDeque<Cursor> hungry = new ArrayDeque<>();

    private long rowsHeld;
    private long bytesHeld;

    public SortedMerge(SortOrder order, int streams) {
        Type keyType = order.type().type(order.channel(0));
        this.order = order;
        this.firstKey = new KeyWords(keyType, order.keys().get(0));
        this.onlyKeyHasWords = order.keys().size() == 1 && !NestedKeys.isNested(keyType);
        this.cursors = new Cursor[streams];
        this.tournament = new Tournament(streams, this::precedesInTie);
        for (int stream = 0; stream < streams; stream++) {
            cursors[stream] = new Cursor(stream);
            hungry.add(cursors[stream]);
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
        rowsHeld += cursor.rowCount;
        bytesHeld += cursor.bytes();
        firstKey.firstWords(decoded.set(block.column(order.channel(0))), cursor.words);
        tournament.enter(cursor.stream, cursor.words[0]);
    }

    /** Says that the needed stream has no more blocks. */
    public void endStream() {
        hungry.remove();
    }

    public boolean isFinished() {
        return rowsHeld == 0 && hungry.isEmpty();
    }

    /** Hands over at least one row, stopping at the caps or at the end of a block. It must not be finished or need input. */
    public Block next(Pool pool, int maxRows, long maxBytes) {
        List<Cursor> givers = new ArrayList<>();
        int[] picks = new int[(int) Math.min(maxRows, rowsHeld)];
        int count = 0;
        Cursor top = cursors[tournament.winner()];
        boolean wonTwice = false;
        for (long bytesLeft = maxBytes; count < picks.length && bytesLeft > 0; ) {
            if (top.row == top.firstGiven) {
                top.piece = givers.size();
                givers.add(top);
            }
            int run = wonTwice ? runLength(top, (int) Math.min(picks.length - count, bytesLeft / top.rowBytes)) : 1;
            for (int end = count + run; count < end; count++) {
                picks[count] = top.piece;
            }
            bytesLeft -= run * top.rowBytes;
            top.row += run;
            if (top.row == top.rowCount) {
                break;
            }
            tournament.enter(top.stream, top.words[top.row]);
            wonTwice = tournament.winner() == top.stream;
            top = cursors[tournament.winner()];
        }

        Cursor first = givers.get(0);
        Block output =
                givers.size() == 1 ? first.block().slice(first.firstGiven, count) : gather(pool, givers, picks, count);
        givers.forEach(giver -> giver.firstGiven = giver.row);
        rowsHeld -= count;
        if (top.row == top.rowCount) {
            tournament.withdraw(top.stream);
            bytesHeld -= top.bytes();
            top.drop();
            hungry.add(top);
        }
        return output;
    }

    /** About what closing it would free. */
    long bytesHeld() {
        return bytesHeld;
    }

    /** How many rows of a stream's block it has yet to give. */
    int rowsHeld(int stream) {
        return cursors[stream].rowCount - cursors[stream].row;
    }

    @Override
    public void close() {
        for (Cursor cursor : cursors) {
            cursor.drop();
        }
    }

    /** How many of the winner's rows precede every other stream's: at least one, and otherwise at most {@code limit}. */
    private int runLength(Cursor top, int limit) {
        int end = top.row + Math.max(1, Math.min(limit, top.rowCount - top.row));
        int runnerUp = tournament.runnerUp();
        if (runnerUp == Tournament.NOBODY) {
            return end - top.row;
        }
        Cursor rival = cursors[runnerUp];
        long rivalWord = rival.words[rival.row];
        int row = top.row + 1;
        while (row < end
                && (top.words[row] < rivalWord
                        || (top.words[row] == rivalWord && precedesInTie(top, row, rival, rivalWord)))) {
            row++;
        }
        return row - top.row;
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

    private boolean precedesInTie(int stream, int other, long word) {
        return precedesInTie(cursors[stream], cursors[stream].row, cursors[other], word);
    }

    private boolean precedesInTie(Cursor left, int leftRow, Cursor right, long word) {
        boolean equal = onlyKeyHasWords && firstKey.nextDepth(0, word) == KeyWords.END;
        int comparison = equal ? 0 : order.compare(left.block(), leftRow, right.block(), right.row);
        return comparison == 0 ? left.stream < right.stream : comparison < 0;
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

        long bytes() {
            return rowBytes * rowCount;
        }

        void drop() {
            if (block != null) {
                block.close();
                block = null;
            }
        }
    }
}

package dev.sluice.internal.output;

import dev.sluice.batch.Batch;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.exchange.Blocks;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The rows in an output buffer, and the count of their bytes. The buffer's lock guards it.
 *
 * <p>Rows wait in lanes: one for each destination if they are partitioned, and otherwise one for all. They become a page
 * only when a reader asks, so a busy reader gets full pages and no row ever waits for a page to fill.
 */
final class PageStore {
    private static final long MAX_JOINED_BYTES = 1 << 20;

    private final Distribution distribution;
    private final List<Destination> destinations;
    private final List<ArrayDeque<Block>> lanes;
    private final Pool pool;
    private final int pageRows;
    private long bytes;

    PageStore(Distribution distribution, List<Destination> destinations, Pool pool, int pageRows) {
        this.distribution = distribution;
        this.destinations = destinations;
        this.lanes = Stream.generate(ArrayDeque<Block>::new)
                .limit(isPartitioned() ? destinations.size() : 1)
                .toList();
        this.pool = pool;
        this.pageRows = pageRows;
    }

    boolean isPartitioned() {
        return distribution == Distribution.PARTITIONED;
    }

    long bytes() {
        return bytes;
    }

    /** Takes over the block, and drops it if its destination is released. */
    void add(int lane, Block rows) {
        if (isPartitioned() && destinations.get(lane).released) {
            rows.close();
        } else {
            lanes.get(lane).add(rows);
            bytes += ExchangeBudget.weigh(rows);
        }
    }

    /** Whether any rows are here for a destination, in pages or not. */
    boolean hasRows(int destination) {
        return !destinations.get(destination).pages.isEmpty()
                || !lane(destination).isEmpty();
    }

    /** The size of a destination's first page, or 0 if it has none yet. */
    long firstPageBytes(int destination) {
        Page first = destinations.get(destination).pages.peek();
        return first == null ? 0 : first.bytes;
    }

    /** Shares a destination's first pages while they fit in {@code maxBytes}; {@code ended} says that no rows will come. */
    Fetched read(int destination, long maxBytes, boolean ended) {
        Destination reader = destinations.get(destination);
        long ready = reader.pages.stream().mapToLong(page -> page.bytes).sum();
        while (ready <= maxBytes && !lane(destination).isEmpty()) {
            ready += makePage(destination).bytes;
        }
        List<Batch> pages = new ArrayList<>();
        long room = maxBytes;
        long nextPageBytes = 0;
        for (Page page : reader.pages) {
            room -= page.bytes;
            if (room < 0) {
                nextPageBytes = page.bytes;
                break;
            }
            pages.add(Batches.wrap(page.rows.share()));
        }
        reader.sent = Math.max(reader.sent, reader.acknowledged + pages.size());
        return new Fetched(pages, nextPageBytes, ended && nextPageBytes == 0);
    }

    /** Frees a destination's pages before number {@code end}. */
    void acknowledge(int destination, long end) {
        Destination reader = destinations.get(destination);
        for (; reader.acknowledged < end && !reader.pages.isEmpty(); reader.acknowledged++) {
            Page page = reader.pages.remove();
            if (--page.readers == 0) {
                bytes -= page.bytes;
                page.rows.close();
            }
        }
    }

    /** Frees all that only this destination could read. */
    void release(int destination) {
        acknowledge(destination, Long.MAX_VALUE);
        if (isPartitioned()) {
            drop(lane(destination), Integer.MAX_VALUE);
        }
    }

    void clear() {
        for (int destination = 0; destination < destinations.size(); destination++) {
            acknowledge(destination, Long.MAX_VALUE);
        }
        lanes.forEach(lane -> drop(lane, Integer.MAX_VALUE));
    }

    private ArrayDeque<Block> lane(int destination) {
        return lanes.get(isPartitioned() ? destination : 0);
    }

    private Page makePage(int destination) {
        List<Block> pieces = firstPieces(lane(destination));
        Page page = new Page(pieces.size() == 1 ? pieces.get(0).share() : Blocks.join(pool, pieces));
        drop(lane(destination), pieces.size());
        bytes += page.bytes;
        for (Destination reader :
                distribution == Distribution.BROADCAST ? destinations : List.of(destinations.get(destination))) {
            if (!reader.released) {
                reader.pages.add(page);
                page.readers++;
            }
        }
        return page;
    }

    /** The first block of a lane, and those after it that fit in one page with it. */
    private List<Block> firstPieces(ArrayDeque<Block> lane) {
        List<Block> pieces = new ArrayList<>();
        long rows = 0;
        long size = 0;
        for (Block piece : lane) {
            rows += piece.rowCount();
            size += ExchangeBudget.weigh(piece);
            if (!pieces.isEmpty() && (rows > pageRows || size > MAX_JOINED_BYTES)) {
                break;
            }
            pieces.add(piece);
        }
        return pieces;
    }

    private void drop(ArrayDeque<Block> lane, int count) {
        for (int i = 0; i < count && !lane.isEmpty(); i++) {
            try (Block piece = lane.remove()) {
                bytes -= ExchangeBudget.weigh(piece);
            }
        }
    }

    /** Rows with a number. They are counted once, however many destinations have yet to acknowledge them. */
    static final class Page {
        private final Block rows;
        private final long bytes;
        private int readers;

        private Page(Block rows) {
            this.rows = rows;
            this.bytes = ExchangeBudget.weigh(rows);
        }
    }
}

package dev.sluice.internal.output;

import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.exchange.Blocks;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.output.Parcels.Parcel;
import dev.sluice.internal.vector.Block;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows in an output buffer. The buffer's lock guards it.
 *
 * <p>Rows wait in lanes: one for each destination if they are partitioned, and otherwise one for all. They become a page
 * only when a reader asks, so a busy reader gets full pages and no row ever waits for a page to fill.
 */
final class PageStore {
    private static final long MAX_JOINED_BYTES = 1 << 20;

    /** However small, each costs a read of the disk, with the lock held. */
    private static final int MAX_SPILLED_PAGES_PER_READ = 128;

    private final Distribution distribution;
    private final List<Destination> destinations;
    private final List<ArrayDeque<Parcel>> lanes;
    private final Pool pool;
    private final int pageRows;
    private final long maxJoinedBytes;
    private final Parcels parcels;

    PageStore(Distribution distribution, List<Destination> destinations, Pool pool, int pageRows) {
        this.distribution = distribution;
        this.destinations = destinations;
        this.lanes = Stream.generate(ArrayDeque<Parcel>::new)
                .limit(isPartitioned() ? destinations.size() : 1)
                .toList();
        this.pool = pool;
        this.parcels = new Parcels(pool);
        this.pageRows = pageRows;
        this.maxJoinedBytes = Math.min(MAX_JOINED_BYTES, pool.tightestLimit() / 32);
    }

    boolean isPartitioned() {
        return distribution == Distribution.PARTITIONED;
    }

    Parcels parcels() {
        return parcels;
    }

    /** Takes over the block, and drops it if its destination is released. */
    void add(int lane, Block rows) {
        if (isPartitioned() && destinations.get(lane).released) {
            rows.close();
        } else {
            lanes.get(lane).add(parcels.add(rows));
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
        return first == null ? 0 : first.rows.bytes;
    }

    /** Turns waiting rows into pages until a destination has more than {@code maxBytes} of them. */
    void makePages(int destination, long maxBytes) {
        Destination reader = destinations.get(destination);
        long ready = reader.pages.stream().mapToLong(page -> page.rows.bytes).sum();
        while (ready <= maxBytes && !lane(destination).isEmpty()) {
            ready += makePage(destination).rows.bytes;
        }
    }

    /**
     * After {@link #makePages}, shares a destination's first pages while they fit in {@code maxBytes}; {@code ended} says
     * that no rows will come. If it throws, nothing is lost.
     */
    Fetched read(int destination, long maxBytes, boolean ended, @Nullable Pool memory) {
        Destination reader = destinations.get(destination);
        List<Parcel> pages = new ArrayList<>();
        long room = maxBytes;
        int spilledPages = 0;
        long nextPageBytes = 0;
        for (Page page : reader.pages) {
            room -= page.rows.bytes;
            spilledPages += page.rows.isSpilled() ? 1 : 0;
            if (room < 0 || spilledPages > MAX_SPILLED_PAGES_PER_READ) {
                nextPageBytes = page.rows.bytes;
                break;
            }
            pages.add(page.rows);
        }
        List<Block> blocks = share(pages, memory != null ? memory : pool);
        reader.sent = Math.max(reader.sent, reader.acknowledged + pages.size());
        return new Fetched(blocks.stream().map(Batches::wrap).toList(), nextPageBytes, ended && nextPageBytes == 0);
    }

    /** Frees a destination's pages before number {@code end}. */
    void acknowledge(int destination, long end) {
        Destination reader = destinations.get(destination);
        for (; reader.acknowledged < end && !reader.pages.isEmpty(); reader.acknowledged++) {
            Page page = reader.pages.remove();
            if (--page.readers == 0) {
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

    private ArrayDeque<Parcel> lane(int destination) {
        return lanes.get(isPartitioned() ? destination : 0);
    }

    private Page makePage(int destination) {
        Page page = new Page(takeFirstPieces(lane(destination)));
        for (Destination reader :
                distribution == Distribution.BROADCAST ? destinations : List.of(destinations.get(destination))) {
            if (!reader.released) {
                reader.pages.add(page);
                page.readers++;
            }
        }
        return page;
    }

    private Parcel takeFirstPieces(ArrayDeque<Parcel> lane) {
        List<Parcel> pieces = firstPieces(lane);
        if (pieces.size() == 1) {
            return lane.remove();
        }
        List<Block> blocks = share(pieces, pool);
        try {
            Parcel joined = parcels.add(Blocks.join(pool, blocks));
            drop(lane, pieces.size());
            return joined;
        } finally {
            blocks.forEach(Block::close);
        }
    }

    private static List<Block> share(List<Parcel> wanted, Pool memory) {
        List<Block> blocks = new ArrayList<>(wanted.size());
        try {
            wanted.forEach(parcel -> blocks.add(parcel.share(memory)));
            return blocks;
        } catch (RuntimeException | Error e) {
            blocks.forEach(Block::close);
            throw e;
        }
    }

    /** The first block of a lane, and those after it that fit in one page with it. A spilled one goes alone. */
    private List<Parcel> firstPieces(ArrayDeque<Parcel> lane) {
        List<Parcel> pieces = new ArrayList<>();
        long rows = 0;
        long size = 0;
        for (Parcel piece : lane) {
            rows += piece.rowCount;
            size += piece.bytes;
            if (!pieces.isEmpty()
                    && (rows > pageRows
                            || size > maxJoinedBytes
                            || piece.isSpilled()
                            || pieces.get(0).isSpilled())) {
                break;
            }
            pieces.add(piece);
        }
        return pieces;
    }

    private void drop(ArrayDeque<Parcel> lane, int count) {
        for (int i = 0; i < count && !lane.isEmpty(); i++) {
            lane.remove().close();
        }
    }

    /** Rows with a number. They are counted once, however many destinations have yet to acknowledge them. */
    static final class Page {
        private final Parcel rows;
        private int readers;

        private Page(Parcel rows) {
            this.rows = rows;
        }
    }
}

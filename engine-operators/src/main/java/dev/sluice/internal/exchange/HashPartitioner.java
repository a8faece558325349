package dev.sluice.internal.exchange;

import dev.sluice.internal.memory.Hash;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.RowHasher;
import dev.sluice.internal.vector.Rows;

/**
 * Gives rows with equal keys to the same consumer. Rows may reach a task by their hash, then a driver, and then a slot of
 * a table. Remixing the hash with a salt for each use keeps those choices independent, whichever bits they take.
 */
public final class HashPartitioner implements Partitioner {
    private static final long DRIVER_SALT = 0xA54FF53A5F1D36F1L;
    private static final long TASK_SALT = 0x510E527FADE682D1L;

    private final int[] channels;
    private final long salt;
    private final RowHasher hasher = new RowHasher();

    private HashPartitioner(int[] channels, long salt) {
        this.channels = channels;
        this.salt = salt;
    }

    static Partitioner amongDrivers(int[] channels) {
        return new HashPartitioner(channels, DRIVER_SALT);
    }

    public static Partitioner amongTasks(int[] channels) {
        return new HashPartitioner(channels, TASK_SALT);
    }

    @Override
    public void partition(Block block, int consumers, Destinations destinations) {
        if (consumers == 1) {
            destinations.send(0, block);
            return;
        }
        int[][] rows = rowsByConsumer(block, consumers);
        for (int consumer = 0; consumer < consumers; consumer++) {
            int count = rows[consumer].length;
            if (count == block.rowCount()) {
                destinations.send(consumer, block);
            } else if (count > 0) {
                try (Block share = block.select(rows[consumer], count)) {
                    destinations.send(consumer, share);
                }
            }
        }
    }

    private int[][] rowsByConsumer(Block block, int consumers) {
        int count = block.rowCount();
        long[] owners = hasher.hash(block, channels, Rows.all(count), count);
        int[] sizes = new int[consumers];
        for (int row = 0; row < count; row++) {
            owners[row] = ((Hash.of(owners[row] ^ salt) >>> Integer.SIZE) * consumers) >>> Integer.SIZE;
            sizes[(int) owners[row]]++;
        }
        int[][] rows = new int[consumers][];
        for (int consumer = 0; consumer < consumers; consumer++) {
            rows[consumer] = new int[sizes[consumer]];
        }
        for (int row = count - 1; row >= 0; row--) {
            int owner = (int) owners[row];
            rows[owner][--sizes[owner]] = row;
        }
        return rows;
    }
}

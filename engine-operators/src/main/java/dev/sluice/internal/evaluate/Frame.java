package dev.sluice.internal.evaluate;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that steps read, and the scratch that they share. Scratch is lent and handed back, so the heap that an
 * expression takes grows with its depth and not with its size. One thread.
 */
final class Frame implements Vector.Scratch {
    private final Pool pool;
    private final Deque<Register> spareRegisters = new ArrayDeque<>();
    private final List<Register> registers = new ArrayList<>();
    private final Deque<Undecided> spareRows = new ArrayDeque<>();
    private final IdentityHashMap<Step, Register> remembered = new IdentityHashMap<>(4);
    private int[] ints = {};
    private @Nullable Block input;
    private @Nullable FlatVector dictionary;

    Frame(Pool pool) {
        this.pool = pool;
    }

    Pool pool() {
        return pool;
    }

    /** Moves to a block, which stays open while it is read. */
    void begin(Block block) {
        input = block;
        if (!remembered.isEmpty()) {
            remembered.values().forEach(Register::close);
            remembered.clear();
        }
    }

    /** Evaluates a step that reads one column as if that column were the given dictionary. */
    Register evaluateEntries(Step step, FlatVector entries, int[] positions, int count) {
        dictionary = entries;
        try {
            return step.evaluate(this, positions, count);
        } finally {
            dictionary = null;
        }
    }

    /** Borrowed. */
    Vector column(int channel) {
        return dictionary != null ? dictionary : requireNonNull(input).column(channel);
    }

    /** Whether these are all the rows of the block. */
    boolean coversBlock(int[] rows, int count) {
        return dictionary == null
                && Rows.isDense(rows)
                && count == requireNonNull(input).rowCount();
    }

    /** Keeps a step's values for all the rows of the block, until the next block. */
    void remember(Step step, Register values) {
        remembered.put(step, values.retain());
    }

    /** Borrowed. */
    @Nullable
    Register recall(Step step) {
        return dictionary == null ? remembered.get(step) : null;
    }

    Register register(Type type, int count) {
        Register spare = spareRegisters.poll();
        if (spare == null) {
            spare = new Register(spareRegisters);
            registers.add(spare);
        }
        return spare.reset(type, count);
    }

    /** Frees what the registers hold, those that a failure left open too. */
    void release() {
        registers.forEach(Register::releaseVectors);
    }

    /** A new register of the given slots of another. */
    Register gather(Register source, int[] slots, int count) {
        Register gathered = register(source.type(), count);
        gathered.copy(source, slots, Rows.all(count), count);
        return gathered;
    }

    /** A new register of the given rows of a vector. */
    Register load(Vector vector, int[] rows, int count) {
        Register loaded = register(vector.type(), count);
        loaded.load(vector.base(), vector.positions(rows, count, this));
        return loaded;
    }

    Undecided undecided(int[] rows, int count) {
        Undecided spare = spareRows.poll();
        return (spare != null ? spare : new Undecided(spareRows)).reset(rows, count);
    }

    /** One array for all, so valid only until another step is evaluated. */
    @Override
    public int[] ints(int count) {
        if (ints.length < count) {
            ints = new int[Math.max(count, 2 * ints.length)];
        }
        return ints;
    }
}

package dev.sluice.internal.accumulate;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.ArrayBuilder;
import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps every value of each group, in the order in which they came. Several arguments are kept as a struct. The state is
 * a list, which is null and not empty for a group with no value.
 *
 * <p>Values stay in <em>chunks</em>, one flat vector for each batch, and a group is a chain of runs in them. So nothing
 * moves as a group grows, and merging a list copies none of it.
 */
final class ValueLists implements Accumulator {
    // A slot links to a group's first and last runs. A link is an offset in the arena plus one, so 0 is none.
    private static final int LAST = Long.BYTES;
    private static final int SLOT_BYTES = 2 * Long.BYTES;
    // A run starts with its link to the next.
    private static final int CHUNK = Long.BYTES;
    private static final int START = CHUNK + Integer.BYTES;
    private static final int LENGTH = START + Integer.BYTES;
    private static final int RUN_BYTES = LENGTH + Integer.BYTES;
    private static final int MAX_PIECE = 4096;

    private final Pool pool;
    private final Type type;
    private final boolean skipsNulls;
    private final GroupMemory.Slots slots;
    private final GroupMemory.Arena runs;
    private final List<FlatVector> chunks = new ArrayList<>();
    private final Decoded decoded = new Decoded();
    private long chunkBytes;
    private int[] rows = {};

    private ValueLists(GroupMemory memory, Type type, boolean skipsNulls) {
        this.pool = memory.pool();
        this.type = type;
        this.skipsNulls = skipsNulls;
        this.slots = memory.slots(SLOT_BYTES);
        this.runs = memory.arena();
        memory.count(() -> chunkBytes);
        memory.onClose(() -> {
            chunks.forEach(FlatVector::close);
            chunks.clear();
            chunkBytes = 0;
        });
    }

    /** Lists of every row. */
    static BoundFunction.Part ofAll(Type element) {
        return part("rows", element, false);
    }

    /** Lists of the rows whose first argument is not null. */
    static BoundFunction.Part ofPresent(Type element) {
        return part("values", element, true);
    }

    /** The elements of the lists in the first field of an intermediate type, if it has such. */
    static @Nullable Type elementBehind(Type intermediate) {
        boolean hasLists = intermediate.kind() == Type.Kind.STRUCT
                && intermediate.fields().size() > 0
                && intermediate.fields().type(0).kind() == Type.Kind.LIST;
        return hasLists ? intermediate.fields().type(0).element() : null;
    }

    private static BoundFunction.Part part(String name, Type element, boolean skipsNulls) {
        Type type = Type.list(element);
        return new BoundFunction.Part(RowType.of(name, type), memory -> new ValueLists(memory, type, skipsNulls));
    }

    @Override
    public void add(Groups groups, List<Vector> arguments) {
        int count =
                chooseRows(groups, skipsNulls ? decoded.set(arguments.get(0)).nulls() : null);
        if (count == 0) {
            return;
        }
        long first = slots.address(groups.total());
        keep(copyRows(arguments, count));
        int[] ids = groups.ids();
        int start = 0;
        for (int end = 1; end <= count; end++) {
            if (end == count || ids[rows[end]] != ids[rows[start]]) {
                link(first + (long) SLOT_BYTES * ids[rows[start]], start, end - start);
                start = end;
            }
        }
    }

    @Override
    public void merge(Groups groups, List<Vector> states) {
        int[] positions = decoded.set(states.get(0)).positions();
        ArrayVector lists = (ArrayVector) decoded.base();
        long first = slots.address(groups.total());
        for (int i = 0; i < groups.rows(); i++) {
            int position = positions[i];
            if (!lists.isNull(position) && lists.lengthAt(position) > 0) {
                if (chunks.isEmpty() || chunks.get(chunks.size() - 1) != lists.elements()) {
                    keep(lists.elements().retain());
                }
                link(first + (long) SLOT_BYTES * groups.ids()[i], lists.startAt(position), lists.lengthAt(position));
            }
        }
    }

    @Override
    public FlatVector state(int column, int from, int count) {
        long slot = slots.address(from + count) + (long) SLOT_BYTES * from;
        try (ArrayBuilder lists = new ArrayBuilder(pool, type)) {
            lists.expect(count);
            if (count == 1) {
                // A group that fills a block may be far larger than one, and doubling would treble that for a moment.
                lists.elements().expect(lengthOf(slot));
            }
            for (int i = 0; i < count; i++, slot += SLOT_BYTES) {
                if (Memory.getLong(slot) == 0) {
                    lists.appendNull();
                    continue;
                }
                for (long link = Memory.getLong(slot); link != 0; link = Memory.getLong(addressOf(link))) {
                    appendRun(addressOf(link), lists.elements());
                }
                lists.endList();
            }
            return lists.build();
        }
    }

    /** Puts the rows to keep in {@link #rows}: a group at a time where groups are few, which makes runs long. */
    private int chooseRows(Groups groups, boolean @Nullable [] nulls) {
        int size = groups.rows();
        rows = rows.length < size ? new int[size] : rows;
        boolean byGroup = groups.total() <= size;
        int[] ids = groups.ids();
        int[] next = new int[byGroup ? groups.total() + 1 : 2];
        for (int row = 0; row < size; row++) {
            next[(byGroup ? ids[row] : 0) + 1] += nulls != null && nulls[row] ? 0 : 1;
        }
        for (int bucket = 1; bucket < next.length; bucket++) {
            next[bucket] += next[bucket - 1];
        }
        for (int row = 0; row < size; row++) {
            if (nulls == null || !nulls[row]) {
                rows[next[byGroup ? ids[row] : 0]++] = row;
            }
        }
        return next[next.length - 1];
    }

    private FlatVector copyRows(List<Vector> arguments, int count) {
        if (arguments.size() == 1 && arguments.get(0).type().equals(type.element())) {
            return Vectors.copy(pool, arguments.get(0), rows, count);
        }
        RowType fields = type.element().fields();
        try (Block copies = Block.make(fields, count, field -> Vectors.copy(pool, arguments.get(field), rows, count))) {
            return RowVector.sharing(copies, null);
        }
    }

    private void keep(FlatVector chunk) {
        chunks.add(chunk);
        chunkBytes += chunk.bytes();
    }

    /** Adds a run of the last chunk to a group. */
    private void link(long slot, int start, int length) {
        long link = runs.allocate(RUN_BYTES) + 1;
        long run = addressOf(link);
        Memory.putLong(run, 0);
        Memory.putInt(run + CHUNK, chunks.size() - 1);
        Memory.putInt(run + START, start);
        Memory.putInt(run + LENGTH, length);
        long last = Memory.getLong(slot + LAST);
        Memory.putLong(last == 0 ? slot : addressOf(last), link);
        Memory.putLong(slot + LAST, link);
    }

    private long addressOf(long link) {
        return runs.address() + link - 1;
    }

    private int lengthOf(long slot) {
        long length = 0;
        for (long link = Memory.getLong(slot); link != 0; link = Memory.getLong(addressOf(link))) {
            length += Memory.getInt(addressOf(link) + LENGTH);
        }
        checkLength(length);
        return (int) length;
    }

    private static void checkLength(long values) {
        if (values > Integer.MAX_VALUE) {
            throw new SluiceException(LIMIT_EXCEEDED, "an aggregate keeps at most 2,147,483,647 values of a group");
        }
    }

    private void appendRun(long run, VectorBuilder elements) {
        FlatVector chunk = chunks.get(Memory.getInt(run + CHUNK));
        int start = Memory.getInt(run + START);
        int length = Memory.getInt(run + LENGTH);
        checkLength((long) length + elements.size());
        if (length == 1) {
            elements.append(chunk, start);
            return;
        }
        for (int done = 0; done < length; ) {
            int piece = Math.min(MAX_PIECE, length - done);
            rows = rows.length < piece ? new int[piece] : rows;
            for (int i = 0; i < piece; i++) {
                rows[i] = start + done + i;
            }
            elements.append(chunk, rows, piece);
            done += piece;
        }
    }
}

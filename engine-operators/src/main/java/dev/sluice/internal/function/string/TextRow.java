package dev.sluice.internal.function.string;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.BytesBuilder;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.operator.TaskContext;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's place in its batch, which lets a function of strings be written for one row. It visits the rows that are
 * not null, and stops when the task is cancelled. Valid for one call, on one thread.
 */
final class TextRow {
    /** The most bytes in a string that a function makes, or decodes onto the heap. */
    static final int MAX_BYTES = 64 << 20;

    private final Invocation call;
    private final TaskContext task;
    private final long[][] longs;
    private final int[][] lengths;
    private int row;
    private @Nullable VectorBuilder builder;
    private @Nullable Object compiled;

    TextRow(Invocation call) {
        this.call = call;
        this.task = call.task();
        this.longs = new long[call.argumentCount()][];
        this.lengths = new int[call.argumentCount()][];
        for (int i = 0; i < longs.length; i++) {
            longs[i] = call.argument(i).longs();
            lengths[i] = call.argument(i).ints();
        }
    }

    /** A kernel whose result is an integer. */
    static Kernel measuring(ToLongFunction<TextRow> function) {
        return call -> {
            long[] out = call.result().longs();
            TextRow row = new TextRow(call);
            for (int i = 0; i < call.count(); i++) {
                out[i] = row.moveTo(i) ? function.applyAsLong(row) : 0;
            }
        };
    }

    static Kernel testing(Predicate<TextRow> test) {
        return measuring(row -> test.test(row) ? 1 : 0);
    }

    /** A kernel that copies nothing: the function calls {@link #slice}, or else the result is empty. */
    static Kernel slicing(Consumer<TextRow> function) {
        return call -> {
            Arrays.fill(call.result().ints(), 0, call.count(), 0);
            System.arraycopy(call.argument(0).longs(), 0, call.result().longs(), 0, call.count());
            TextRow row = new TextRow(call);
            for (int i = 0; i < call.count(); i++) {
                if (row.moveTo(i)) {
                    function.accept(row);
                }
            }
        };
    }

    /** A kernel that makes new values: the function appends exactly one. */
    static Kernel building(Consumer<TextRow> function) {
        return call -> {
            TextRow row = new TextRow(call);
            try (VectorBuilder out = call.newBuilder()) {
                out.expect(call.count());
                row.builder = out;
                for (int i = 0; i < call.count(); i++) {
                    if (row.moveTo(i)) {
                        function.accept(row);
                    } else {
                        out.appendNull();
                    }
                }
                call.setResult(out.build());
            }
        };
    }

    /** Returns whether the row needs a value. */
    boolean moveTo(int index) {
        Invocation.stopIfCancelled(task);
        row = index;
        return !call.result().isNull(index);
    }

    /** Moves to the first row that needs a value; returns whether there is one. */
    boolean moveToFirstValue() {
        for (int i = 0; i < call.count(); i++) {
            if (moveTo(i)) {
                return true;
            }
        }
        return false;
    }

    TaskContext task() {
        return task;
    }

    int index() {
        return row;
    }

    int argumentCount() {
        return longs.length;
    }

    boolean isNull(int argument) {
        return call.argument(argument).isNull(row);
    }

    long number(int argument) {
        return longs[argument][row];
    }

    long start(int argument) {
        return longs[argument][row];
    }

    long end(int argument) {
        return start(argument) + length(argument);
    }

    /** In bytes. */
    int length(int argument) {
        return lengths[argument][row];
    }

    byte[] bytes(int argument) {
        return Bytes.toArray(start(argument), checkedSize(length(argument)));
    }

    String string(int argument) {
        return new String(bytes(argument), UTF_8);
    }

    /** For an argument that may be left out. */
    String stringOr(int argument, String otherwise) {
        return argument < argumentCount() ? string(argument) : otherwise;
    }

    /** What a recipe makes of this row's arguments. It is made again only when they change. */
    <T> T compiled(Recipe<T> recipe) {
        if (compiled == null) {
            Recipe.Cache cache = call.prepared(Recipe.Cache.class, Recipe.Cache::new);
            T value = cache.get(recipe, this);
            compiled = recipe.isConstant(call) ? value : null;
            return value;
        }
        return recipe.kind().cast(compiled);
    }

    /** Makes the result a run of an argument's bytes. */
    void slice(long from, long end) {
        call.result().longs()[row] = from;
        call.result().ints()[row] = (int) (end - from);
    }

    VectorBuilder builder() {
        return requireNonNull(builder, "only a building kernel has a builder");
    }

    /** Appends a string, which the caller writes at the address returned. */
    long appendUnwritten(long size) {
        return ((BytesBuilder) builder()).appendUnwritten(checkedSize(size));
    }

    void append(byte[] bytes) {
        Memory.copy(bytes, 0, appendUnwritten(bytes.length), bytes.length);
    }

    void append(String text) {
        append(text.getBytes(UTF_8));
    }

    /** Copies a run of bytes, and returns the address after the copy. */
    static long write(long from, long end, long target) {
        Bytes.copy(from, target, (int) (end - from));
        return target + (end - from);
    }

    int checkedSize(long size) {
        if (size > MAX_BYTES) {
            throw failure(LIMIT_EXCEEDED, "needs a string of more than " + (MAX_BYTES >> 20) + " MiB");
        }
        return (int) size;
    }

    SluiceException invalid(String problem) {
        return failure(INVALID_ARGUMENT, problem);
    }

    SluiceException failure(ErrorCode code, String problem) {
        return call.failure(code, problem, row);
    }
}

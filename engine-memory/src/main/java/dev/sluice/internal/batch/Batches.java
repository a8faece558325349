package dev.sluice.internal.batch;

import static java.lang.invoke.MethodType.methodType;

import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Vector;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Wraps vectors in public handles and unwraps them. It reaches package-private members through method handles, so that
 * no public signature names an internal type and no address is ever public.
 */
public final class Batches {
    private static final MethodHandle NEW_BATCH;
    private static final MethodHandle TAKE;
    private static final MethodHandle NEW_COLUMN;
    private static final MethodHandle SHARE;

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(Batch.class, MethodHandles.lookup());
            NEW_BATCH = lookup.findConstructor(Batch.class, methodType(void.class, Block.class, Runnable.class));
            TAKE = lookup.findVirtual(Batch.class, "take", methodType(Block.class));
            NEW_COLUMN = lookup.findConstructor(Column.class, methodType(void.class, Vector.class));
            SHARE = lookup.findVirtual(Column.class, "share", methodType(Vector.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Batch or Column lacks a member that the engine calls", e);
        }
    }

    private Batches() {}

    /** Takes over the block. */
    public static Batch wrap(Block block) {
        return wrap(block, null);
    }

    /** Takes over the block; {@code onRelease} runs once, when the batch is closed or passed on. */
    public static Batch wrap(Block block, @Nullable Runnable onRelease) {
        try {
            return (Batch) NEW_BATCH.invokeExact(block, onRelease);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** Takes the block out of a batch, which is closed from then on. */
    public static Block take(Batch batch) {
        try {
            return (Block) TAKE.invokeExact(batch);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** Takes over one reference to the vector. */
    public static Column wrap(Vector vector) {
        try {
            return (Column) NEW_COLUMN.invokeExact(vector);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** A new reference to a column's vector; the column stays open. */
    public static Vector share(Column column) {
        try {
            return (Vector) SHARE.invokeExact(column);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    private static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return (RuntimeException) thrown;
    }
}

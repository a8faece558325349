package dev.sluice.internal.memory;

import java.util.function.Consumer;
import org.apache.arrow.memory.ArrowBuf;

/** The memory behind a buffer. It goes back to where it came from with its last reference, and is charged to nobody. */
public final class Page extends RefCounted {
    final long address;
    final long size;
    private final Consumer<Page> release;

    Page(long address, long size, Consumer<Page> release) {
        this.address = address;
        this.size = size;
        this.release = release;
    }

    /** Takes over one reference to an Arrow buffer. */
    static Page of(ArrowBuf memory) {
        return new Page(memory.memoryAddress(), memory.capacity(), page -> memory.close());
    }

    Page retain() {
        addReference();
        return this;
    }

    @Override
    protected void free() {
        release.accept(this);
    }
}

package dev.sluice.formats.internal.csv;

import dev.sluice.memory.MemoryCharge;

/** Some whole rows of a file, which start on {@code firstLine}. Whoever takes one closes it. */
record Chunk(String text, long firstLine, MemoryCharge charge) implements AutoCloseable {
    @Override
    public void close() {
        charge.close();
    }
}

package dev.sluice.formats.internal.storage;

/** Some bytes of a file. */
public record Range(long offset, long length) {
    public long end() {
        return offset + length;
    }

    /** Whether a file of this size has all of them. */
    public boolean isWithin(long size) {
        return offset >= 0 && length >= 0 && length <= size - offset;
    }
}

package dev.sluice.formats.internal.storage;

/** Some bytes of a file. */
public record Range(long offset, long length) {
    public long end() {
        return offset + length;
    }
}

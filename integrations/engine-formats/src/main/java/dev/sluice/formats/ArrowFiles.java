package dev.sluice.formats;

import dev.sluice.connector.Table;
import dev.sluice.formats.internal.ipc.Codec;
import dev.sluice.formats.internal.ipc.IpcEncoding;
import dev.sluice.formats.internal.ipc.IpcFormat;
import dev.sluice.formats.internal.table.FileTable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Arrow IPC, in its file format (also called Feather V2) and its stream format. Neither needs a JVM flag here. */
public final class ArrowFiles {
    /** How the buffers of a record batch are written. */
    public enum Compression {
        NONE,
        LZ4,
        ZSTD
    }

    private ArrowFiles() {}

    /** A table of a file, a folder or a glob. Each file's format is told by its content. */
    public static Table table(Path path) {
        return table(FileSet.of(path));
    }

    public static Table table(FileSet files) {
        return FileTable.of(new IpcFormat(), files.listing());
    }

    /** The file format, uncompressed. Its footer lets it be read in parallel. */
    public static OutputFormat fileFormat() {
        return fileFormat(Compression.NONE);
    }

    public static OutputFormat fileFormat(Compression compression) {
        return new OutputFormat(new IpcEncoding(/* isStream= */ false, codec(compression)));
    }

    /** The stream format, uncompressed. It can be read while it is being written. */
    public static OutputFormat streamFormat() {
        return streamFormat(Compression.NONE);
    }

    public static OutputFormat streamFormat(Compression compression) {
        return new OutputFormat(new IpcEncoding(/* isStream= */ true, codec(compression)));
    }

    private static @Nullable Codec codec(Compression compression) {
        return switch (compression) {
            case NONE -> null;
            case LZ4 -> Codec.LZ4;
            case ZSTD -> Codec.ZSTD;
        };
    }
}

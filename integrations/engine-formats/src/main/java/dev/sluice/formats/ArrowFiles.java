package dev.sluice.formats;

import dev.sluice.connector.Table;
import dev.sluice.formats.internal.ipc.BufferCodec;
import dev.sluice.formats.internal.ipc.IpcEncoding;
import dev.sluice.formats.internal.ipc.IpcFormat;
import dev.sluice.formats.internal.table.FileTable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Arrow IPC, in its file format (also called Feather V2) and its stream format. Neither needs a JVM flag here.
 *
 * <p>Thread-safe. Making a table reads each file's schema on the caller's thread, and waits for that. A table is
 * thread-safe and holds nothing open, so keep it, and there is nothing to close.
 */
public final class ArrowFiles {
    /** How the buffers of a record batch are written. */
    public enum Codec {
        UNCOMPRESSED,
        LZ4,
        ZSTD
    }

    private ArrowFiles() {}

    /** A table of a file, a folder or a glob. Each file's format is told by its content. */
    public static Table table(Path path) {
        return table(FileSet.of(path));
    }

    /** A table of some files, which may order their columns differently or lack some. */
    public static Table table(FileSet files) {
        return FileTable.of(new IpcFormat(), files.listing());
    }

    /** The file format, uncompressed. Its footer lets it be read in parallel. */
    public static OutputFormat fileFormat() {
        return fileFormat(Codec.UNCOMPRESSED);
    }

    /** The file format, with compressed buffers. */
    public static OutputFormat fileFormat(Codec codec) {
        return new OutputFormat(new IpcEncoding(/* isStream= */ false, bufferCodec(codec)));
    }

    /** The stream format, uncompressed. It can be read while it is being written. */
    public static OutputFormat streamFormat() {
        return streamFormat(Codec.UNCOMPRESSED);
    }

    /** The stream format, with compressed buffers. */
    public static OutputFormat streamFormat(Codec codec) {
        return new OutputFormat(new IpcEncoding(/* isStream= */ true, bufferCodec(codec)));
    }

    private static @Nullable BufferCodec bufferCodec(Codec codec) {
        return switch (codec) {
            case UNCOMPRESSED -> null;
            case LZ4 -> BufferCodec.LZ4;
            case ZSTD -> BufferCodec.ZSTD;
        };
    }
}

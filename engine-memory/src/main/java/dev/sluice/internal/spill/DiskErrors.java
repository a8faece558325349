package dev.sluice.internal.spill;

import static dev.sluice.error.ErrorCode.DISK_FULL;
import static dev.sluice.error.ErrorCode.SPILL_FAILED;

import dev.sluice.error.SluiceException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Gives a code and a way out to what the file system throws. */
final class DiskErrors {
    private static final Pattern NO_ROOM =
            Pattern.compile("no space left|not enough space|quota exceeded|file too large", Pattern.CASE_INSENSITIVE);

    private DiskErrors() {}

    static SluiceException writing(Path path, IOException cause) {
        if (isFull(path, cause)) {
            return new SluiceException(
                    DISK_FULL,
                    "the disk has no room to spill to " + path
                            + ". Free some, give the engine another spillDirectory, or raise the memory limit. The cause",
                    cause);
        }
        return new SluiceException(
                SPILL_FAILED,
                "cannot spill to " + path + ". Give the engine a spillDirectory that it can write to. The cause",
                cause);
    }

    static SluiceException reading(Path path, IOException cause) {
        return new SluiceException(
                SPILL_FAILED,
                "cannot read the spill file " + path + ". Check the disk, then run the query again. The cause",
                cause);
    }

    /** Java gives no error number, and the system's words may be in any language, so the disk is asked as well. */
    private static boolean isFull(Path path, IOException cause) {
        File file = path.toFile();
        return NO_ROOM.matcher(String.valueOf(cause.getMessage())).find()
                || (file.getTotalSpace() > 0 && file.getUsableSpace() < PagedFile.PAGE_BYTES);
    }
}

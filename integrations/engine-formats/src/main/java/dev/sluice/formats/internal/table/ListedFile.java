package dev.sluice.formats.internal.table;

import dev.sluice.formats.internal.storage.InputFile;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file, with the keys and values of the partition folders that it is in, outermost first. */
public record ListedFile(InputFile file, Map<String, @Nullable String> partition) {}

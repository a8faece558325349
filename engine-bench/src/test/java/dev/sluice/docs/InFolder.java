package dev.sluice.docs;

import dev.sluice.formats.OutputFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** For fragments that read or write files, which lie in a temporary {@link #folder}. */
public abstract class InFolder extends Fixture {
    protected final Path folder;

    protected InFolder() throws IOException {
        folder = Files.createTempDirectory("manual");
        this.<AutoCloseable>own(this::deleteFolder);
    }

    /** Writes the rows of {@link #sales}. */
    final void write(String name, OutputFormat format) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.write(file, salesAs(format));
    }

    private void deleteFolder() throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}

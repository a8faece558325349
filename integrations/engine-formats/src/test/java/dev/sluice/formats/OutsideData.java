package dev.sluice.formats;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Test files from other projects, which are kept beside the checkout. A test that needs them is skipped without them. */
public final class OutsideData {
    private static final Path ROOT =
            Path.of("../../../shared/data").toAbsolutePath().normalize();

    private OutsideData() {}

    public static Path path(String name) {
        assumeTrue(Files.isDirectory(ROOT), "the outside test files are not in " + ROOT);
        return ROOT.resolve(name);
    }

    /** The files below a folder whose names have this ending, in order. */
    public static List<Path> files(String folder, String ending) throws IOException {
        try (Stream<Path> all = Files.walk(path(folder))) {
            return all.filter(file -> file.toString().endsWith(ending)).sorted().toList();
        }
    }
}

package dev.sluice.formats.internal.table;

import static dev.sluice.error.ErrorCode.FILE_NOT_FOUND;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.formats.internal.storage.CodedErrors.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.formats.internal.storage.HostFile;
import dev.sluice.formats.internal.storage.MemoryStorage;
import dev.sluice.formats.internal.storage.ReadErrors;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Its paths cannot hold a star, and links need a privilege.")
class ListingTest {
    @TempDir
    Path root;

    @Test
    void aFolderGivesItsDataFilesInOrder() throws IOException {
        create(
                "b",
                "a/z",
                "a/000000_0",
                "_SUCCESS",
                "_temporary/x",
                ".git/y",
                ".b.crc",
                "b.crc",
                "README",
                "a/notes.md",
                "_k=1/c",
                "readme.csv");
        Files.createFile(root.resolve("empty"));

        assertThat(names(PathListing.of(root))).containsExactly("_k=1/c", "a/000000_0", "a/z", "b", "readme.csv");
    }

    @Test
    void whatIsNamedOutrightIsNeverSkipped() throws IOException {
        create("_hidden/a", "README");

        assertThat(names(PathListing.of(root.resolve("README")))).containsExactly("README");
        assertThat(names(PathListing.of(root.resolve("_hidden")))).containsExactly("_hidden/a");
        assertThat(names(PathListing.matching(root, "_hidden/*"))).containsExactly("_hidden/a");
    }

    @Test
    void globsMatchAsInAShellOnAnyFileSystem() throws IOException {
        assertGlobs();
        try (FileSystem zip = FileSystems.newFileSystem(root.resolve("a.zip"), Map.of("create", true))) {
            root = Files.createDirectory(zip.getPath("/data"));
            assertGlobs();
        }
    }

    private void assertGlobs() throws IOException {
        create("a1.x", "a2.y", "b1.x", "d/c.x", "d/e/f.x", "d/.g.x");
        Map.of(
                        "*.x", List.of("a1.x", "b1.x"),
                        "**/*.x", List.of("a1.x", "b1.x", "d/c.x", "d/e/f.x"),
                        "d/**/*.{x,y}", List.of("d/c.x", "d/e/f.x"),
                        "*/*.x", List.of("d/c.x"),
                        "a?.*", List.of("a1.x", "a2.y"),
                        "[b-z]1.x", List.of("b1.x"),
                        "{a2.y,d/e/f.x}", List.of("a2.y", "d/e/f.x"))
                .forEach((glob, expected) -> {
                    assertThat(names(PathListing.of(root.resolve(glob))))
                            .as(glob)
                            .isEqualTo(expected);
                    assertThat(names(PathListing.matching(root, glob))).as(glob).isEqualTo(expected);
                });
    }

    @Test
    void aNameThatExistsIsNoPattern() throws IOException {
        create("a[1]", "a1", "[d]/x", "d/y");

        assertThat(names(PathListing.of(root.resolve("a[1]")))).containsExactly("a[1]");
        assertThat(names(PathListing.of(root.resolve("[d]/*")))).containsExactly("[d]/x");
    }

    @Test
    void findingNothingNamesThePath() {
        for (Path path :
                List.of(root, root.resolve("none"), root.resolve("*.x"), root.resolve("none/*.x"), Path.of("*.none"))) {
            assertFails(() -> names(PathListing.of(path)), FILE_NOT_FOUND, path.toString());
        }
        assertFails(() -> PathListing.matching(root, "[a"), INVALID_ARGUMENT, "\"[a\" is not a glob");
    }

    @Test
    void linksAreFollowedButNotInCircles() throws IOException {
        create("data/a", "other/b");
        Files.createSymbolicLink(root.resolve("data/more"), root.resolve("other"));
        Files.createSymbolicLink(root.resolve("data/again"), root.resolve("data"));
        assertThat(names(PathListing.of(root.resolve("data")))).containsExactly("data/a", "data/more/b");

        Files.createSymbolicLink(root.resolve("data/broken"), root.resolve("gone"));
        assertFails(() -> names(PathListing.of(root.resolve("data"))), FILE_NOT_FOUND, "broken");
    }

    @Test
    void depthAndCountAreLimited() throws IOException {
        create("a", "b", "d/".repeat(FolderWalk.MAX_DEPTH) + "c");
        assertThat(FolderWalk.list(root, null, 3)).hasSize(3);
        assertFails(() -> FolderWalk.list(root, null, 2), LIMIT_EXCEEDED, "more than 2 files");

        create("d/".repeat(FolderWalk.MAX_DEPTH + 1) + "c");
        assertFails(() -> names(PathListing.of(root)), LIMIT_EXCEEDED, "64 deep");
    }

    @Test
    void aHostsListKeepsItsOrderAndLosesItsMarkers() {
        MemoryStorage storage = new MemoryStorage();
        List<HostFile> files = Stream.of("s3://b/_t/k=2/z", "s3://b/_t/_SUCCESS", "s3://b/_t/k=1/a")
                .map(name -> storage.put(name, new byte[1]))
                .toList();

        assertThat(list(new HostListing(files)))
                .extracting(ListedFile::partition)
                .containsExactly(Map.of("k", "2"), Map.of("k", "1"));
        assertFails(() -> new HostListing(List.of()), FILE_NOT_FOUND, "no data file");
        assertFails(() -> new HostListing(List.of(files.get(0), files.get(0))), INVALID_ARGUMENT, "twice");
    }

    private void create(String... names) throws IOException {
        for (String name : names) {
            Files.createDirectories(root.resolve(name).getParent());
            Files.writeString(root.resolve(name), "x");
        }
    }

    private List<String> names(Listing listing) {
        return list(listing).stream()
                .map(listed -> listed.file().name().substring(root.toString().length() + 1))
                .toList();
    }

    private static List<ListedFile> list(Listing listing) {
        return ReadErrors.await(listing.list(Runnable::run), listing.name());
    }
}

package dev.sluice.internal.spill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class LeftoversTest extends SpillFixture {
    private static final String DEAD_ENGINE = "sluice-spill-1-2-3";

    /** A process that opens a store, spills, says so, and lives until it is killed or its parent dies. */
    static final class Spiller {
        public static void main(String[] arguments) throws IOException {
            SpillStore store = new SpillStore(Path.of(arguments[0]), OptionalLong.empty(), Runnable::run);
            Pool pool = Pool.standalone("child");
            store.newSpace(Long.MAX_VALUE)
                    .newFile(RowType.EMPTY, pool, bytes -> {})
                    .append(new Block(RowType.EMPTY, new Vector[0], 1), pool);
            System.out.println("spilled");
            System.in.readAllBytes();
            store.close();
        }
    }

    @Test
    void anEngineClearsWhatAKilledProcessLeftAndNothingOfLiveEngines() throws Exception {
        fileOfNumbers(newSpace(), 0, 10);
        List<Path> own = contents();
        // If this second engine opened the first one's lock, the child would find that lock free.
        newStore();

        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Spiller.class.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(child.inputReader(UTF_8).lines().anyMatch("spilled"::equals))
                    .isTrue();
            newStore();
            assertThat(contents()).containsAll(own);
            assertThat(realFiles()).hasSize(2);
        } finally {
            // The handle's kill leaves the child's input open, so it has no chance to tidy up.
            child.toHandle().destroyForcibly();
            child.waitFor();
        }
        assertThat(realFiles()).hasSize(2);

        newStore();

        assertThat(contents()).isEqualTo(own);
    }

    @Test
    void onlyAnEnginesOwnKindsOfFileAreDeleted() throws IOException {
        Path dead = abandoned(DEAD_ENGINE);
        Path note = Files.createFile(dead.resolve("notes.txt"));

        newStore();

        assertThat(contents()).containsExactly(dead, note);
    }

    @Test
    void directoriesWithAnotherNameOrWithoutALockStay() throws IOException {
        abandoned("sluice-spill-notes");
        Files.delete(abandoned(DEAD_ENGINE).resolve(SpillDirectory.LOCK));

        assertNothingIsCleared();
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void linksAreNotFollowed() throws IOException {
        Path elsewhere = abandoned("elsewhere");
        Files.createSymbolicLink(folder.resolve(DEAD_ENGINE), elsewhere);
        Path lock = abandoned(DEAD_ENGINE + "4").resolve(SpillDirectory.LOCK);
        Files.delete(lock);
        Files.createSymbolicLink(lock, elsewhere.resolve(SpillDirectory.LOCK));

        assertNothingIsCleared();
    }

    @Test
    void anotherUsersDirectoryStays() throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can give a directory away");
        Files.setOwner(
                abandoned(DEAD_ENGINE),
                folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));

        assertNothingIsCleared();
    }

    private void assertNothingIsCleared() throws IOException {
        List<Path> before = contents();
        newStore();
        assertThat(contents()).isEqualTo(before);
    }

    private Path abandoned(String name) throws IOException {
        Path directory = Files.createDirectory(folder.resolve(name));
        Files.createFile(directory.resolve(SpillDirectory.LOCK));
        Files.createFile(directory.resolve("1.spill"));
        return directory;
    }
}

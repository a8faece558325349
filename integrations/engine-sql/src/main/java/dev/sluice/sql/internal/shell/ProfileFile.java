package dev.sluice.sql.internal.shell;

import static dev.sluice.error.ErrorCode.WRITE_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Engine;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.PlanNode;
import dev.sluice.sql.internal.shell.output.OutputFile;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The profile of one query. It is opened first, so that a wrong path costs no run, and written when it is closed, however
 * the query has ended. For one thread.
 */
final class ProfileFile implements AutoCloseable {
    private final Path path;
    private final OutputFile file;
    private @Nullable Task task;

    private ProfileFile(Path path, OutputFile file) {
        this.path = path;
        this.file = file;
    }

    static ProfileFile open(Path path) throws IOException {
        return new ProfileFile(path, OutputFile.open(path));
    }

    /** The task to profile, which the caller closes before this. */
    Task newTask(Engine engine, PlanNode plan, String statement) {
        task = engine.newTask(
                plan, TaskOptions.builder().trace(true).label(statement).build());
        return task;
    }

    @Override
    public void close() {
        try (file) {
            if (task != null) {
                file.stream().write(task.stats().toHtml().getBytes(UTF_8));
                file.commit();
            }
        } catch (IOException e) {
            throw new SluiceException(WRITE_FAILED, "could not write the profile " + path + ": " + e.getMessage());
        }
    }
}

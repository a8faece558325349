package dev.sluice.formats.internal.storage;

import dev.sluice.operator.TaskContext;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** A file whose reads are cancelled when a task ends, so that a thread which waits for one is let go. Thread-safe. */
public record TaskFile(InputFile file, TaskContext task) implements InputFile {
    /** The file itself, if the executor is no task's. */
    public static InputFile of(InputFile file, Executor blocking) {
        return blocking instanceof TaskExecutor owner ? new TaskFile(file, owner.task()) : file;
    }

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public long size() {
        return file.size();
    }

    @Override
    public CompletableFuture<?> read(long offset, byte[] target, int at, int length, Executor blocking) {
        return task.cancelOnEnd(file.read(offset, target, at, length, blocking));
    }
}

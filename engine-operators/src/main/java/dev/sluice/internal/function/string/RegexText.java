package dev.sluice.internal.function.string;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.memory.Memory;
import dev.sluice.operator.TaskContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One row's text as RE2/J reads it. ASCII is read in place, and other text is decoded. The matcher has no other way to
 * be stopped, so reading checks now and then whether the task was cancelled. One thread.
 */
final class RegexText implements CharSequence {
    private static final int READS_BETWEEN_CHECKS = 256;

    private final TaskContext task;
    private long start;
    private int length;
    private @Nullable String decoded;
    private int reads;

    RegexText(TaskContext task) {
        this.task = task;
    }

    /** Moves to the first argument of a row. */
    RegexText set(TextRow row) {
        start = row.start(0);
        decoded = Characters.isAscii(start, row.end(0)) ? null : row.string(0);
        length = decoded == null ? row.checkedSize(row.length(0)) : decoded.length();
        return this;
    }

    @Override
    public int length() {
        return length;
    }

    @Override
    public char charAt(int index) {
        if (++reads % READS_BETWEEN_CHECKS == 0) {
            Invocation.stopIfCancelled(task);
        }
        return decoded != null
                ? decoded.charAt(index)
                : (char) (Memory.byteAt(start, Objects.checkIndex(index, length)) & 0x7F);
    }

    @Override
    public String subSequence(int from, int end) {
        Objects.checkFromToIndex(from, end, length);
        return decoded != null
                ? decoded.substring(from, end)
                : new String(Bytes.toArray(start + from, end - from), UTF_8);
    }

    @Override
    public String toString() {
        return subSequence(0, length);
    }
}

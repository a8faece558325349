package dev.sluice.sql.internal.shell;

import dev.sluice.task.Task;
import dev.sluice.task.TaskStats;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jline.terminal.Terminal;

/**
 * Shows how far a statement has come, on a line that a timer's thread redraws. The statement's result is written through
 * this stream, so that the line is erased first and is never drawn in the middle of a row. Thread-safe.
 */
final class ProgressLine extends OutputStream {
    private static final long DELAY_MILLIS = 300;
    private static final long PERIOD_MILLIS = 100;

    private final Terminal terminal;
    private final OutputStream out;
    private final Supplier<Optional<Task>> running;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private int drawnWidth;
    private boolean isInRow;

    @SuppressWarnings("FutureReturnValueIgnored") // Closing stops the timer.
    ProgressLine(Terminal terminal, OutputStream out, Supplier<Optional<Task>> running) {
        this.terminal = terminal;
        this.out = out;
        this.running = running;
        timer.scheduleWithFixedDelay(this::draw, DELAY_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        if (length > 0) {
            erase();
            out.write(bytes, offset, length);
            out.flush();
            isInRow = bytes[offset + length - 1] != '\n';
        }
    }

    /** Leaves the cursor at the start of an empty line, and the result's stream open. */
    @Override
    public synchronized void close() {
        timer.shutdownNow();
        erase();
        if (isInRow) {
            show("\n");
        }
    }

    private synchronized void draw() {
        if (!isInRow && !timer.isShutdown()) {
            String text = running.get().map(ProgressLine::describe).orElse("Planning");
            // A line that wraps cannot be drawn over.
            int room = terminal.getSize().getColumns() - 1;
            text = room > 0 && text.length() > room ? text.substring(0, room) : text;
            show("\r" + text + " ".repeat(Math.max(0, drawnWidth - text.length())));
            drawnWidth = Math.max(drawnWidth, text.length());
        }
    }

    private void erase() {
        if (drawnWidth > 0) {
            // Two more for the ^C that a terminal echoes.
            show("\r" + " ".repeat(drawnWidth + 2) + "\r");
            drawnWidth = 0;
        }
    }

    private void show(String text) {
        terminal.writer().print(text);
        terminal.flush();
    }

    private static String describe(Task task) {
        OptionalDouble progress = task.progress();
        TaskStats stats = task.stats();
        long rows = stats.nodes().stream()
                .mapToLong(node -> node.counters().getOrDefault("rowsRead", 0L))
                .sum();
        return String.format(
                Locale.ROOT,
                "%s%,d rows read, %.1f s, peak memory %,.1f MiB",
                progress.isPresent() ? (int) (100 * progress.getAsDouble()) + "%, " : "",
                rows,
                stats.wallTime().toMillis() / 1e3,
                stats.peakBytes() / (double) (1 << 20));
    }
}

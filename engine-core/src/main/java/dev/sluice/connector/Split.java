package dev.sluice.connector;

/**
 * A piece of a table that one driver reads, such as a row group of a file. Only its table knows what is in it. It
 * passes from thread to thread, and belongs to the task until it is {@linkplain TableSnapshot#open opened} or
 * {@linkplain #discard discarded}.
 */
public interface Split {
    /** The one split of a table that does not list any. */
    Split WHOLE_TABLE = new Split() {
        @Override
        public String toString() {
            return "the whole table";
        }
    };

    /**
     * Says that this split will never be read, as the task or its node ended first, so that it can give back what it
     * holds. Called at most once, on any thread; it must not wait, and what it throws is only logged.
     */
    default void discard() {}
}

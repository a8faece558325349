package dev.sluice.formats.internal.table;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Finds the files of a table. Thread-safe. */
public interface Listing {
    int MAX_FILES = 1_000_000;

    /** The name in plans and errors. */
    String name();

    /** The files that there are now, at least one. It never waits: a call that blocks runs on {@code blocking}. */
    CompletableFuture<List<ListedFile>> list(Executor blocking);
}

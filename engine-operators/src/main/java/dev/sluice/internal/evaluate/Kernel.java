package dev.sluice.internal.evaluate;

/**
 * Computes a function for a batch of rows. It keeps no state, so all drivers share one, and gives equal results for
 * equal arguments, so it may be run once for a constant or for a dictionary entry.
 *
 * <p>The result arrives null wherever an argument is. The slots of such rows hold arbitrary values, which are safe to
 * read but must raise no error.
 */
@FunctionalInterface
public interface Kernel {
    void apply(Invocation call);
}

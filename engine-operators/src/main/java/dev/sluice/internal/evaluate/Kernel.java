package dev.sluice.internal.evaluate;

/**
 * Computes a function for a batch of rows. It keeps no state but {@link Invocation#prepared}, so all drivers share
 * one. Unless its term is {@link Term#nondeterministic}, it gives equal results for equal arguments within a task, so
 * it may be run once for a constant or for a dictionary entry.
 *
 * <p>The result arrives null wherever an argument is. The slots of such rows hold arbitrary values, which are safe to
 * read but must raise no error. A kernel that takes nulls starts with {@link Register#clearNulls}.
 *
 * <p>A string or nested result either points into the arguments, or is built anew and given to {@link
 * Invocation#setResult}. In the first case the kernel gives each null string the length zero.
 */
@FunctionalInterface
public interface Kernel {
    void apply(Invocation call);
}

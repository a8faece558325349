package dev.sluice.plan;

/**
 * An effect outside the engine, such as a file that appears, which takes place if and only if its task finishes. Both
 * methods run on the engine's blocking executor and may wait. Each is called at most once.
 */
public interface Commit {
    /**
     * Makes the effect visible, whole or not at all. It is called when the task is about to finish, and decides its outcome:
     * from here on a cancel, an abort or a deadline loses, and what this throws fails the task.
     *
     * <p>A task also finishes when a limit has stopped this node's operators, or nobody wants the rest of its rows. So this
     * checks that their work is done, and throws if it is not.
     */
    void commit();

    /**
     * Removes what was prepared, if the task has ended in any other way, a failed commit included. It is called after every
     * operator is closed and before the task's completion. What it throws is logged.
     */
    void discard();
}

package dev.sluice.task;

/** What one operator of a pipeline has done. Immutable; implemented by the engine. */
public interface OperatorStats extends WorkStats {
    /** The name that its plan node gave it. */
    String name();
}

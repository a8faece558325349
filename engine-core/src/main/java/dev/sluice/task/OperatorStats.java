package dev.sluice.task;

/** What one operator of a pipeline has done. */
public interface OperatorStats extends WorkStats {
    String name();
}

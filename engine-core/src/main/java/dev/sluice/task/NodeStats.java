package dev.sluice.task;

import java.util.List;

/** What one node of a plan has done. Its input is the output of its sources. */
public interface NodeStats extends WorkStats {
    /** The node's position in the plan, as errors name it. */
    int id();

    String label();

    List<NodeStats> sources();

    List<OperatorStats> operators();
}

package dev.sluice.task;

import java.util.List;

/** What one node of a plan has done. Its input is the output of its sources. Immutable; implemented by the engine. */
public interface NodeStats extends WorkStats {
    /** The node's position in the plan, as errors name it. */
    int id();

    /** The node's description, which may hold the plan's names and literals. */
    String label();

    /** The nodes that it reads. */
    List<NodeStats> sources();

    /** The operators that it added to pipelines, in that order. */
    List<OperatorStats> operators();
}

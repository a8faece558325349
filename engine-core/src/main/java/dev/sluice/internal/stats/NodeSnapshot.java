package dev.sluice.internal.stats;

import dev.sluice.internal.driver.NodeScope;
import dev.sluice.internal.driver.Stage;
import dev.sluice.task.NodeStats;
import dev.sluice.task.OperatorStats;
import java.util.List;

/** One plan node's figures. */
final class NodeSnapshot extends Figures implements NodeStats {
    private final int id;
    private final String label;
    private final List<NodeStats> sources;
    private final List<OperatorStats> operators;

    NodeSnapshot(NodeScope node, List<NodeStats> sources) {
        this.id = node.id();
        this.label = node.label();
        this.sources = sources;
        this.operators =
                node.stages().stream().<OperatorStats>map(OperatorSnapshot::new).toList();
        node.stages().forEach(this::addEffort);
        for (NodeStats source : sources) {
            inputRows += source.outputRows();
            inputBatches += source.outputBatches();
        }
        Stage output = node.outputStage();
        if (output != null) {
            addOutput(output);
        }
        peakBytes = node.memory().peakBytes();
    }

    @Override
    public int id() {
        return id;
    }

    @Override
    public String label() {
        return label;
    }

    @Override
    public List<NodeStats> sources() {
        return sources;
    }

    @Override
    public List<OperatorStats> operators() {
        return operators;
    }
}

package dev.sluice.internal.stats;

import dev.sluice.internal.driver.Stage;
import dev.sluice.internal.driver.Tally;
import dev.sluice.task.OperatorStats;

/** One stage's figures, summed over its drivers. */
final class OperatorSnapshot extends Figures implements OperatorStats {
    private final String name;

    OperatorSnapshot(Stage stage) {
        this.name = stage.name();
        addEffort(stage);
        addOutput(stage);
        for (Tally tally : stage.tallies()) {
            inputRows += tally.inputRows;
            inputBatches += tally.inputBatches;
            peakBytes += tally.peakBytes();
        }
    }

    @Override
    public String name() {
        return name;
    }
}

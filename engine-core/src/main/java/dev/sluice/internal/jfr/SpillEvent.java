package dev.sluice.internal.jfr;

import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

@Name("dev.sluice.Spill")
@Label("Spill")
@Description("One operator giving up memory, from the first step of its spill to the last")
public final class SpillEvent extends EngineEvent {
    @Label("Operator")
    String operator;

    @Label("Spilled")
    @DataAmount
    long spilledBytes;

    public SpillEvent(long taskId, String taskLabel, String operator) {
        super(taskId, taskLabel);
        this.operator = operator;
        begin();
    }

    public void finish(long bytes) {
        spilledBytes = bytes;
        commit();
    }
}

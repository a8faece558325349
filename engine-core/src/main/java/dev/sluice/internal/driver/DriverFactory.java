package dev.sluice.internal.driver;

import dev.sluice.operator.OperatorFactory;
import dev.sluice.operator.TaskContext;
import java.util.ArrayList;
import java.util.List;

/** A compiled pipeline, which makes that pipeline's drivers. Built by one thread, and fixed before any driver runs. */
public final class DriverFactory {
    private final int driverCount;
    private final boolean grouped;
    private final List<Stage> stages = new ArrayList<>(2);

    public DriverFactory(int driverCount, boolean grouped) {
        this.driverCount = driverCount;
        this.grouped = grouped;
    }

    /** How many drivers it makes for one generation. */
    public int driverCount() {
        return driverCount;
    }

    public boolean isGrouped() {
        return grouped;
    }

    public void add(NodeScope node, String name, OperatorFactory factory) {
        Stage stage = new Stage(node, this, name, factory);
        stages.add(stage);
        node.addStage(stage);
    }

    /** Each driver is enrolled before its operators are made, so that it is closed even if one of them cannot be. */
    List<Driver> createDrivers(Generation generation, TaskContext task, DriverRoster roster) {
        List<Driver> drivers = new ArrayList<>(driverCount);
        for (int index = 0; index < driverCount; index++) {
            OperatorSlot[] operators = new OperatorSlot[stages.size()];
            for (int i = 0; i < operators.length; i++) {
                Stage stage = stages.get(i);
                operators[i] =
                        new OperatorSlot(new SlotContext(stage, generation.instanceOf(stage.node()), task, index));
            }
            Driver driver = new Driver(roster, operators);
            drivers.add(driver);
            roster.enroll(driver);
            for (OperatorSlot operator : operators) {
                operator.create();
            }
        }
        return List.copyOf(drivers);
    }

    Stage lastStage() {
        return stages.get(stages.size() - 1);
    }
}

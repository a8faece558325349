package dev.sluice.internal.driver;

import dev.sluice.operator.OperatorFactory;
import java.util.ArrayList;
import java.util.List;

/** A compiled pipeline, which makes that pipeline's drivers. Built by one thread, and fixed before any driver runs. */
public final class DriverFactory {
    private final int driverCount;
    private final List<Stage> stages = new ArrayList<>();
    private final List<Driver> drivers = new ArrayList<>(1);

    public DriverFactory(int driverCount) {
        this.driverCount = driverCount;
    }

    public int driverCount() {
        return driverCount;
    }

    public void add(NodeScope node, String name, OperatorFactory factory) {
        Stage stage = new Stage(node, this, name, factory);
        stages.add(stage);
        node.addStage(stage);
    }

    /** Each driver is enrolled before its operators are made, so that it is closed even if one of them cannot be. */
    public void createDrivers(DriverRoster roster) {
        for (int index = 0; index < driverCount; index++) {
            OperatorSlot[] operators = new OperatorSlot[stages.size()];
            for (int i = 0; i < operators.length; i++) {
                operators[i] = new OperatorSlot(stages.get(i), index);
            }
            Driver driver = new Driver(roster, operators);
            drivers.add(driver);
            roster.enroll(driver);
            for (OperatorSlot operator : operators) {
                operator.create();
            }
        }
    }

    Stage lastStage() {
        return stages.get(stages.size() - 1);
    }

    void stopDrivers() {
        drivers.forEach(Driver::stop);
    }
}

package dev.sluice.internal.driver;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The clocks of one task's drivers. Closed drivers that had the same place in a pipeline share one, so that their number
 * does not grow with that of split groups. Guarded by the task lock.
 */
final class DriverClocks {
    private final Set<DriverClock> clocks = new LinkedHashSet<>(4);
    private final IdentityHashMap<Stage, List<DriverClock>> retiredBySink = new IdentityHashMap<>(2);

    void add(List<DriverClock> launched) {
        clocks.addAll(launched);
    }

    /** Takes the clocks of one generation, each pipeline's in the order of its drivers. */
    void retire(List<DriverClock> closed) {
        for (DriverClock clock : closed) {
            List<DriverClock> retired = retiredBySink.computeIfAbsent(clock.sink(), sink -> new ArrayList<>(1));
            if (clock.driverIndex() < retired.size()) {
                retired.get(clock.driverIndex()).add(clock);
                clocks.remove(clock);
            } else {
                retired.add(clock);
            }
        }
    }

    List<DriverClock> read() {
        long now = System.nanoTime();
        return clocks.stream().map(clock -> clock.copy(now)).toList();
    }
}

package dev.sluice.internal.stats;

import dev.sluice.error.ErrorCode;
import dev.sluice.internal.driver.DriverClock;
import dev.sluice.internal.driver.NodeScope;
import dev.sluice.internal.profile.ProfilePage;
import dev.sluice.operator.BlockingReason;
import dev.sluice.task.DriverState;
import dev.sluice.task.DriverStats;
import dev.sluice.task.NodeStats;
import dev.sluice.task.TaskState;
import dev.sluice.task.TaskStats;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A task's figures at one moment. Immutable, and it keeps nothing of the task alive. */
public record TaskSnapshot(
        long id,
        String label,
        TaskState state,
        Optional<ErrorCode> errorCode,
        Duration wallTime,
        long peakBytes,
        List<DriverStats> drivers,
        List<NodeStats> nodes)
        implements TaskStats {
    /** Reads scopes that are listed by id, and so each before its sources. */
    public static List<NodeStats> readNodes(List<NodeScope> scopes) {
        NodeStats[] nodes = new NodeStats[scopes.size()];
        for (int id = nodes.length - 1; id >= 0; id--) {
            NodeScope scope = scopes.get(id);
            nodes[id] = new NodeSnapshot(
                    scope,
                    scope.sources().stream().map(source -> nodes[source.id()]).toList());
        }
        return List.of(nodes);
    }

    public static List<DriverStats> readDrivers(List<DriverClock> clocks, long taskStartNanos) {
        return clocks.stream()
                .<DriverStats>map(clock -> new DriverSnapshot(clock, taskStartNanos))
                .toList();
    }

    @Override
    public long spilledBytes() {
        return nodes.stream().mapToLong(NodeStats::spilledBytes).sum();
    }

    @Override
    public int blockedDrivers() {
        return (int) drivers.stream()
                .filter(driver -> driver.state() == DriverState.BLOCKED)
                .count();
    }

    @Override
    public Duration memoryWaitTime() {
        return drivers.stream()
                .map(driver -> driver.timeBlockedOn(BlockingReason.MEMORY))
                .reduce(Duration.ZERO, Duration::plus);
    }

    @Override
    public String toJson() {
        return StatsJson.of(this);
    }

    @Override
    public String toHtml() {
        return ProfilePage.of(this);
    }

    @Override
    public String toString() {
        return PlanPrinter.print(this);
    }
}

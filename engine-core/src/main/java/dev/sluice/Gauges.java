package dev.sluice;

import dev.sluice.internal.spill.SpillStore;
import dev.sluice.internal.task.TaskRegistry;
import dev.sluice.memory.MemoryPool;
import dev.sluice.task.DriverState;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;

/**
 * An engine's load. Each call reads the present value, so two calls need not agree. Thread-safe; it holds nothing to close,
 * and can be read after its engine is closed.
 *
 * <pre>{@code
 * engine.gauges().byName().forEach((name, value) -> Gauge.builder(name, value::getAsLong).register(micrometer));
 * }</pre>
 */
public final class Gauges {
    private final TaskRegistry tasks;
    private final MemoryPool memory;
    private final SpillStore disk;

    Gauges(TaskRegistry tasks, MemoryPool memory, SpillStore disk) {
        this.tasks = tasks;
        this.memory = memory;
        this.disk = disk;
    }

    /** How many tasks {@link Engine#tasks} would list. */
    public int taskCount() {
        return tasks.incomplete().size();
    }

    /** How many open drivers are in this state. It visits each, so that drivers pay nothing for being counted. */
    public int driverCount(DriverState state) {
        return tasks.countDrivers(Objects.requireNonNull(state, "state"));
    }

    /** The disk that the spill files of all tasks take. */
    public long spillFileBytes() {
        return disk.usedBytes();
    }

    /**
     * These gauges and those of {@link Engine#memory}, under names such as {@code sluice.drivers.blocked}. The map cannot be
     * changed, and its suppliers are thread-safe. Later releases may add names.
     */
    public Map<String, LongSupplier> byName() {
        Map<String, LongSupplier> gauges = new LinkedHashMap<>();
        gauges.put("sluice.tasks", this::taskCount);
        gauges.put("sluice.drivers.enqueued", () -> driverCount(DriverState.ENQUEUED));
        gauges.put("sluice.drivers.on_thread", () -> driverCount(DriverState.ON_THREAD));
        gauges.put("sluice.drivers.blocked", () -> driverCount(DriverState.BLOCKED));
        gauges.put("sluice.drivers.suspended", () -> driverCount(DriverState.SUSPENDED));
        gauges.put("sluice.drivers.paused", () -> driverCount(DriverState.PAUSED));
        gauges.put("sluice.memory.used_bytes", memory::usedBytes);
        gauges.put("sluice.memory.peak_bytes", memory::peakBytes);
        gauges.put("sluice.memory.limit_bytes", memory::limitBytes);
        gauges.put("sluice.spill.file_bytes", this::spillFileBytes);
        return Collections.unmodifiableMap(gauges);
    }
}

package dev.sluice.task;

import dev.sluice.internal.check.Arguments;
import java.util.Objects;

/**
 * A tenant: queries that share a memory limit, a part of the threads' time and a cap on how many run at once. Immutable. A
 * task joins one through {@link TaskOptions.Builder#group}; equal groups are the same tenant, within each engine.
 *
 * <pre>{@code
 * ResourceGroup reports = ResourceGroup.builder("reports").memoryLimit(1L << 30).maxRunningQueries(4).build();
 * }</pre>
 */
public final class ResourceGroup {
    static final ResourceGroup DEFAULT = builder("default").build();

    private static final int MAX_CPU_WEIGHT = 10_000;

    private final String name;
    private final long memoryLimit;
    private final int cpuWeight;
    private final int maxRunningQueries;

    private ResourceGroup(Builder builder) {
        this.name = builder.name;
        this.memoryLimit = builder.memoryLimit;
        this.cpuWeight = builder.cpuWeight;
        this.maxRunningQueries = builder.maxRunningQueries;
    }

    /** A builder of a group with no limits and a weight of 1. */
    public static Builder builder(String name) {
        return new Builder(Objects.requireNonNull(name, "name"));
    }

    /** Its name in errors. Groups of one name that differ in a setting are different tenants. */
    public String name() {
        return name;
    }

    /** The limit in bytes; {@link Long#MAX_VALUE} if it has none. */
    public long memoryLimit() {
        return memoryLimit;
    }

    /** Its part of the threads' time, relative to other groups'. */
    public int cpuWeight() {
        return cpuWeight;
    }

    /** The cap; {@link Integer#MAX_VALUE} if it has none. */
    public int maxRunningQueries() {
        return maxRunningQueries;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof ResourceGroup group
                && name.equals(group.name)
                && memoryLimit == group.memoryLimit
                && cpuWeight == group.cpuWeight
                && maxRunningQueries == group.maxRunningQueries;
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return "group \"" + name + "\"";
    }

    /** Collects a group's settings. Not thread-safe. */
    public static final class Builder {
        private final String name;
        private long memoryLimit = Long.MAX_VALUE;
        private int cpuWeight = 1;
        private int maxRunningQueries = Integer.MAX_VALUE;

        private Builder(String name) {
            this.name = name;
        }

        /** The most pool memory that its queries may hold together. By default only the engine's limit applies. */
        public Builder memoryLimit(long bytes) {
            memoryLimit = Arguments.positive("memoryLimit", bytes);
            return this;
        }

        /** When groups compete for the engine's threads, each gets time in proportion to this: 1 by default, at most 10,000. */
        public Builder cpuWeight(int weight) {
            cpuWeight = Arguments.upTo("cpuWeight", weight, MAX_CPU_WEIGHT);
            return this;
        }

        /** Further queries wait, by priority and then age, until one completes. By default there is no cap. */
        public Builder maxRunningQueries(int count) {
            maxRunningQueries = Arguments.upTo("maxRunningQueries", count, Integer.MAX_VALUE);
            return this;
        }

        /** The group so far. It is a value, with nothing to register or close. */
        public ResourceGroup build() {
            return new ResourceGroup(this);
        }
    }
}

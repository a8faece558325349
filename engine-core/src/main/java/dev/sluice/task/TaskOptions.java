package dev.sluice.task;

import dev.sluice.internal.check.Arguments;
import dev.sluice.internal.vector.Rows;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What differs from one run of a plan to the next. Immutable. */
public final class TaskOptions {
    private static final TaskOptions DEFAULTS = builder().build();

    private final Map<String, @Nullable Object> parameters;
    private final Map<Class<?>, Object> attributes;
    private final long memoryLimit;
    private final ResourceGroup group;
    private final int priority;
    private final @Nullable String queryId;
    private final long spillLimit;
    private final @Nullable Duration deadline;
    private final String label;
    private final ZoneId timeZone;
    private final int batchRows;
    private final long resultBufferBytes;
    private final @Nullable Duration readerTimeout;

    private TaskOptions(Builder builder) {
        this.parameters = Collections.unmodifiableMap(new LinkedHashMap<>(builder.parameters));
        this.attributes = Map.copyOf(builder.attributes);
        this.memoryLimit = builder.memoryLimit;
        this.group = builder.group;
        this.priority = builder.priority;
        this.queryId = builder.queryId;
        this.spillLimit = builder.spillLimit;
        this.deadline = builder.deadline;
        this.label = builder.label;
        this.timeZone = builder.timeZone;
        this.batchRows = builder.batchRows;
        this.resultBufferBytes = builder.resultBufferBytes;
        this.readerTimeout = builder.readerTimeout;
    }

    public static TaskOptions defaults() {
        return DEFAULTS;
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        Builder builder = new Builder()
                .memoryLimit(memoryLimit)
                .spillLimit(spillLimit)
                .group(group)
                .priority(priority)
                .label(label)
                .timeZone(timeZone)
                .batchRows(batchRows)
                .resultBufferBytes(resultBufferBytes);
        builder.queryId = queryId;
        builder.deadline = deadline;
        builder.readerTimeout = readerTimeout;
        builder.parameters.putAll(parameters);
        builder.attributes.putAll(attributes);
        return builder;
    }

    public Map<String, @Nullable Object> parameters() {
        return parameters;
    }

    public <T> @Nullable T attribute(Class<T> key) {
        return key.cast(attributes.get(key));
    }

    public long memoryLimit() {
        return memoryLimit;
    }

    public long spillLimit() {
        return spillLimit;
    }

    public ResourceGroup group() {
        return group;
    }

    public int priority() {
        return priority;
    }

    public Optional<String> queryId() {
        return Optional.ofNullable(queryId);
    }

    public Optional<Duration> deadline() {
        return Optional.ofNullable(deadline);
    }

    public String label() {
        return label;
    }

    public ZoneId timeZone() {
        return timeZone;
    }

    public int batchRows() {
        return batchRows;
    }

    public long resultBufferBytes() {
        return resultBufferBytes;
    }

    public Optional<Duration> readerTimeout() {
        return Optional.ofNullable(readerTimeout);
    }

    /** Collects options. One thread. */
    public static final class Builder {
        private final Map<String, @Nullable Object> parameters = new LinkedHashMap<>();
        private final Map<Class<?>, Object> attributes = new HashMap<>();
        private long memoryLimit = Long.MAX_VALUE;
        private long spillLimit = Long.MAX_VALUE;
        private ResourceGroup group = ResourceGroup.DEFAULT;
        private int priority;
        private @Nullable String queryId;
        private @Nullable Duration deadline;
        private String label = "";
        private ZoneId timeZone = ZoneOffset.UTC;
        private int batchRows = 4096;
        private long resultBufferBytes = 4 << 20;
        private @Nullable Duration readerTimeout;

        private Builder() {}

        /** The value of one of the plan's parameters. */
        public Builder parameter(String name, @Nullable Object value) {
            parameters.put(Objects.requireNonNull(name, "name"), value);
            return this;
        }

        /** Something of the host's, such as the calling user, for tables and functions to read. */
        public <T> Builder attribute(Class<T> key, T value) {
            attributes.put(key, key.cast(Objects.requireNonNull(value, "value")));
            return this;
        }

        /** The most pool memory that the task's query may hold. By default only its group's and engine's limits apply. */
        public Builder memoryLimit(long bytes) {
            memoryLimit = Arguments.positive("memoryLimit", bytes);
            return this;
        }

        /** The most disk that the task's spill files may take; 0 turns spilling off. By default only the engine's limit applies. */
        public Builder spillLimit(long bytes) {
            spillLimit = Arguments.notNegative("spillLimit", bytes);
            return this;
        }

        /** By default a group named "default", which has no limits and a weight of 1. */
        public Builder group(ResourceGroup group) {
            this.group = Objects.requireNonNull(group, "group");
            return this;
        }

        /** When memory is short, a higher priority starts sooner and is failed later than others of its group; 0 by default. */
        public Builder priority(int priority) {
            this.priority = priority;
            return this;
        }

        /**
         * Makes the engine's incomplete tasks with this id one query: they share a memory limit, count once against their
         * group's cap, and fail together for lack of memory. They need the same limit, group and priority. By default each
         * task is a query of its own.
         */
        public Builder queryId(String id) {
            queryId = Objects.requireNonNull(id, "id");
            return this;
        }

        /**
         * How long the task may last, from its creation until its last row is read; by default for ever. It then fails with
         * {@code DEADLINE_EXCEEDED}, at once if this is zero or negative.
         */
        public Builder deadline(Duration fromCreation) {
            deadline = Objects.requireNonNull(fromCreation, "fromCreation");
            return this;
        }

        /** Names the task in errors and logs. */
        public Builder label(String label) {
            this.label = Objects.requireNonNull(label, "label");
            return this;
        }

        /** UTC by default. */
        public Builder timeZone(ZoneId zone) {
            timeZone = Objects.requireNonNull(zone, "zone");
            return this;
        }

        /** The most rows that operators put in a batch: 4,096 by default, and at most 65,536. */
        public Builder batchRows(int rows) {
            batchRows = Arguments.upTo("batchRows", rows, Rows.MAX_BATCH);
            return this;
        }

        /**
         * How far a parallel task may run ahead of its reader: 4 MiB by default, and never more than a sixteenth of the memory
         * limit. Each driver may pass it by one batch.
         */
        public Builder resultBufferBytes(long bytes) {
            resultBufferBytes = Arguments.positive("resultBufferBytes", bytes);
            return this;
        }

        /**
         * Fails a parallel task with {@code READER_TIMEOUT} if results are waiting and its reader takes none for this long.
         * By default there is no limit.
         */
        public Builder readerTimeout(Duration timeout) {
            Arguments.positive("readerTimeout in nanoseconds", TimeUnit.NANOSECONDS.convert(timeout));
            readerTimeout = timeout;
            return this;
        }

        public TaskOptions build() {
            return new TaskOptions(this);
        }
    }
}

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

/** What differs from one run of a plan to the next. Immutable, so any number of tasks may share one. */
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
    private final boolean trace;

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
        this.trace = builder.trace;
    }

    /** The options of a task that is given none. */
    public static TaskOptions defaults() {
        return DEFAULTS;
    }

    /** A builder that has every default. */
    public static Builder builder() {
        return new Builder();
    }

    /** A builder that starts from these options, and does not change them. */
    public Builder toBuilder() {
        Builder builder = new Builder()
                .memoryLimit(memoryLimit)
                .spillLimit(spillLimit)
                .group(group)
                .priority(priority)
                .label(label)
                .timeZone(timeZone)
                .batchRows(batchRows)
                .resultBufferBytes(resultBufferBytes)
                .trace(trace);
        builder.queryId = queryId;
        builder.deadline = deadline;
        builder.readerTimeout = readerTimeout;
        builder.parameters.putAll(parameters);
        builder.attributes.putAll(attributes);
        return builder;
    }

    /** The values of the parameters, by name. The map cannot be changed. */
    public Map<String, @Nullable Object> parameters() {
        return parameters;
    }

    /** What the host attached under this class, or null. */
    public <T> @Nullable T attribute(Class<T> key) {
        return key.cast(attributes.get(key));
    }

    /** The query's own limit in bytes; {@link Long#MAX_VALUE} if it has none. */
    public long memoryLimit() {
        return memoryLimit;
    }

    /** The task's own limit in bytes; {@link Long#MAX_VALUE} if it has none. */
    public long spillLimit() {
        return spillLimit;
    }

    /** The tenant that the task belongs to. */
    public ResourceGroup group() {
        return group;
    }

    /** Its rank within its group when memory is short. */
    public int priority() {
        return priority;
    }

    /** The query that it shares with other tasks, if any. */
    public Optional<String> queryId() {
        return Optional.ofNullable(queryId);
    }

    /** How long it may last from its creation, if that is limited. */
    public Optional<Duration> deadline() {
        return Optional.ofNullable(deadline);
    }

    /** Its name in errors, logs and stats; empty by default. */
    public String label() {
        return label;
    }

    /** The zone that functions of time work in. */
    public ZoneId timeZone() {
        return timeZone;
    }

    /** The most rows that operators put in a batch. */
    public int batchRows() {
        return batchRows;
    }

    /** How far a parallel task may run ahead of its reader. */
    public long resultBufferBytes() {
        return resultBufferBytes;
    }

    /** How long results may wait for their reader, if that is limited. */
    public Optional<Duration> readerTimeout() {
        return Optional.ofNullable(readerTimeout);
    }

    /** Whether drivers keep timelines. */
    public boolean trace() {
        return trace;
    }

    /** Collects options. Not thread-safe. */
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
        private boolean trace;

        private Builder() {}

        /** The value of one of the plan's parameters. It is not copied, so change no list or array that you give. */
        public Builder parameter(String name, @Nullable Object value) {
            parameters.put(Objects.requireNonNull(name, "name"), value);
            return this;
        }

        /**
         * Something of the host's, such as the calling user, for tables, functions and listeners to read. They do so from any
         * thread, and the engine neither copies nor closes it.
         */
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

        /** The tenant; by default a group named "default", which has no limits and a weight of 1. */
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

        /** Names the task in errors, logs and stats. */
        public Builder label(String label) {
            this.label = Objects.requireNonNull(label, "label");
            return this;
        }

        /** The zone that functions of time work in; UTC by default. */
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

        /** Has each driver keep a {@linkplain DriverStats#timeline timeline}, in at most 150 KiB of heap; off by default. */
        public Builder trace(boolean on) {
            trace = on;
            return this;
        }

        /** The options so far. The builder can be used again. */
        public TaskOptions build() {
            return new TaskOptions(this);
        }
    }
}

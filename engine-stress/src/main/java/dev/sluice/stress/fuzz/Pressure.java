package dev.sluice.stress.fuzz;

import dev.sluice.Engine;
import dev.sluice.internal.testing.ForcedSpills;
import dev.sluice.stress.fuzz.data.Choices;
import dev.sluice.task.ResourceGroup;
import dev.sluice.task.TaskOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What makes a run spill: a limit of so many bytes at some level, forced spills, or both. */
record Pressure(Level level, long bytes, Forcing forcing, long seed) {
    static final Pressure NONE = new Pressure(Level.NOTHING, Long.MAX_VALUE, Forcing.NEVER, 0);

    /** Under less, a query of the fuzzer's may rightly run out of memory. */
    private static final long AMPLE_BYTES = 8 << 20;

    enum Level {
        NOTHING,
        QUERY,
        GROUP,
        ENGINE
    }

    enum Forcing {
        NEVER,
        AT_RANDOM,
        AT_EVERY_CHANCE
    }

    static Pressure random(Choices choices) {
        Forcing forcing = choices.pick(
                List.of(Forcing.NEVER, Forcing.NEVER, Forcing.AT_RANDOM, Forcing.AT_RANDOM, Forcing.AT_EVERY_CHANCE));
        if (choices.oneIn(3)) {
            Level level = choices.pick(List.of(Level.QUERY, Level.GROUP, Level.ENGINE));
            return new Pressure(
                    level,
                    1L << (choices.oneIn(4) ? choices.between(18, 25) : choices.between(13, 17)),
                    forcing,
                    choices.bits());
        }
        return new Pressure(Level.NOTHING, Long.MAX_VALUE, forcing, choices.bits());
    }

    boolean isTiny() {
        return bytes < AMPLE_BYTES;
    }

    TaskOptions.Builder limit(TaskOptions.Builder options) {
        return switch (level) {
            case QUERY -> options.memoryLimit(bytes);
            case GROUP ->
                options.group(
                        ResourceGroup.builder("limited").memoryLimit(bytes).build());
            case ENGINE, NOTHING -> options;
        };
    }

    /** An engine for one run, if the limit is an engine's. */
    @Nullable
    Engine newEngine(int threads) {
        return level == Level.ENGINE
                ? Engine.builder().threads(threads).memoryLimit(bytes).build()
                : null;
    }

    ForcedSpills forcedSpills() {
        return switch (forcing) {
            case NEVER -> ForcedSpills.NEVER;
            case AT_RANDOM -> ForcedSpills.atRandom(seed);
            case AT_EVERY_CHANCE -> ForcedSpills.AT_EVERY_CHANCE;
        };
    }

    /** The end of a sentence about a run. */
    @Override
    public String toString() {
        return (level == Level.NOTHING ? "" : ", with " + bytes + " bytes for the " + level)
                + (forcing == Forcing.NEVER ? "" : ", with spills forced " + forcing);
    }
}

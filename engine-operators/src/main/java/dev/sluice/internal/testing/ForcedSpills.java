package dev.sluice.internal.testing;

import java.util.SplittableRandom;

/** When a test has operators spill though memory is plentiful. A chance is a call to one that has something to spill. */
@FunctionalInterface
public interface ForcedSpills {
    ForcedSpills NEVER = chance -> false;

    /** Thins out after the first few hundred, so that a long run ends even if each spill undoes the step before it. */
    ForcedSpills AT_EVERY_CHANCE = chance -> chance <= 300 || atRandom(0).takes(chance);

    /** Whether to spill at this chance of a task, counted from 1. */
    boolean takes(long chance);

    /** One chance in four at first and ever fewer later, so that the spills grow with the logarithm of the input. */
    static ForcedSpills atRandom(long seed) {
        return chance -> new SplittableRandom(31 * seed + chance).nextLong(4 + chance / 4) == 0;
    }

    static ForcedSpills onlyAt(long chosen) {
        return chance -> chance == chosen;
    }
}

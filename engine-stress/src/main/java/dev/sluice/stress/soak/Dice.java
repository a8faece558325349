package dev.sluice.stress.soak;

import java.util.SplittableRandom;

/** Every choice of one trial, from its seed. One thread. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        this.random = new SplittableRandom(seed);
    }

    /** From 0 to just under {@code bound}. */
    int below(int bound) {
        return random.nextInt(bound);
    }

    /** From 1 to 2 to the power of {@code bits}, with each order of magnitude as likely as the next. */
    int magnitude(int bits) {
        return 1 + below(1 << below(bits + 1));
    }

    boolean oneIn(int odds) {
        return below(odds) == 0;
    }

    <T> T pick(T[] choices) {
        return choices[below(choices.length)];
    }
}

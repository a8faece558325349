package dev.sluice.stress.fuzz.data;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every random choice behind one table or query. Equal seeds give equal choices. One thread. */
public final class Choices {
    private final SplittableRandom random;

    public Choices(long... seeds) {
        long mixed = 0;
        for (long seed : seeds) {
            mixed = new SplittableRandom(mixed + seed).nextLong();
        }
        random = new SplittableRandom(mixed);
    }

    public long bits() {
        return random.nextLong();
    }

    /** From 0 to just under {@code bound}. */
    public int below(int bound) {
        return random.nextInt(bound);
    }

    /** Like {@link #below}, but the smaller the likelier. */
    public int skewedBelow(int bound) {
        return below(1 + below(bound));
    }

    /** Both ends included. */
    public int between(int low, int high) {
        return low + below(high - low + 1);
    }

    public boolean oneIn(int odds) {
        return below(odds) == 0;
    }

    public <T extends @Nullable Object> T pick(List<T> options) {
        return options.get(below(options.size()));
    }

    /** So many different options, or all if there are fewer, in random order. */
    public <T> List<T> sample(List<T> options, int count) {
        List<T> left = new ArrayList<>(options);
        List<T> taken = new ArrayList<>();
        while (taken.size() < count && !left.isEmpty()) {
            taken.add(left.remove(below(left.size())));
        }
        return taken;
    }

    public <T extends @Nullable Object> List<T> repeat(int count, Supplier<T> next) {
        return Stream.generate(next).limit(count).toList();
    }
}

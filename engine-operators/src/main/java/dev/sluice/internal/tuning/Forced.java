package dev.sluice.internal.tuning;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/** A task attribute that turns fast paths on or off, whatever the engine would choose. */
public record Forced(Map<FastPath, Boolean> choices) {
    public static Forced of(FastPath path, boolean taken) {
        return new Forced(Map.of(path, taken));
    }

    public static Forced all(boolean taken) {
        return new Forced(Arrays.stream(FastPath.values()).collect(Collectors.toMap(path -> path, path -> taken)));
    }

    /** Each path is on, off or left to the engine, with equal chances. */
    public static Forced atRandom(RandomGenerator random) {
        Map<FastPath, Boolean> choices = new EnumMap<>(FastPath.class);
        for (FastPath path : FastPath.values()) {
            int choice = random.nextInt(3);
            if (choice < 2) {
                choices.put(path, choice == 1);
            }
        }
        return new Forced(choices);
    }
}

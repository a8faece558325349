package dev.sluice.internal.stats;

import dev.sluice.internal.driver.NodeScope;
import dev.sluice.internal.driver.Stage;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** How much of its input a plan has read: the splits that its leaves have finished, out of all that they will get. */
public final class Progress {
    private Progress() {}

    /** Empty while any leaf cannot say, since that one may be most of the work. Called outside the task lock. */
    public static OptionalDouble of(List<NodeScope> nodes) {
        double allRead = 0;
        double allExpected = 0;
        for (NodeScope node : nodes) {
            if (node.sources().isEmpty()) {
                long read = splitsRead(node);
                OptionalLong expected = node.expectedSplits();
                // Until it has finished one split, nothing shows that a leaf works through them in turn.
                if (expected.isEmpty() || (read == 0 && expected.getAsLong() > 0)) {
                    return OptionalDouble.empty();
                }
                allRead += read;
                allExpected += Math.max(read, expected.getAsLong());
            }
        }
        return allExpected == 0 ? OptionalDouble.empty() : OptionalDouble.of(allRead / allExpected);
    }

    private static long splitsRead(NodeScope node) {
        return node.stages().stream()
                .map(Stage::tallies)
                .flatMap(List::stream)
                .mapToLong(tally -> tally.splitsRead)
                .sum();
    }
}

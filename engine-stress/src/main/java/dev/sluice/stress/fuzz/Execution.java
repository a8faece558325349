package dev.sluice.stress.fuzz;

import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.internal.tuning.Forced;
import dev.sluice.stress.fuzz.data.Choices;
import dev.sluice.stress.fuzz.query.RandomQueries;
import dev.sluice.task.TaskOptions;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * How Sluice runs a query; none of it may change the answer.
 *
 * @param reluctant whether some reservations of memory are refused at first
 * @param pressure what makes it spill
 * @param encoding the seed of how tables are stored and split, and of which fast paths are forced
 */
record Execution(
        boolean parallel,
        int drivers,
        int batchRows,
        boolean reluctant,
        Pressure pressure,
        long encoding,
        Map<String, @Nullable Object> parameters) {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final int MOST_BATCHES = 60;

    static Execution random(Choices choices, RandomQueries.Query query) {
        int batchRows = choices.pick(
                List.of(1, 2, 3, 7, 16, 64, 100, 1024, TaskOptions.defaults().batchRows()));
        batchRows = (int) Math.max(batchRows, query.root().mostRows() / MOST_BATCHES);
        int drivers = choices.pick(List.of(1, 2, 3, 4, 7));
        return new Execution(
                choices.oneIn(2),
                drivers,
                batchRows,
                choices.oneIn(4),
                Pressure.random(choices),
                choices.bits(),
                query.parameters());
    }

    Execution withAmpleMemory() {
        return new Execution(parallel, drivers, batchRows, reluctant, Pressure.NONE, encoding, parameters);
    }

    /** The deadline turns a hang into a finding. */
    TaskOptions.Builder options() {
        TaskOptions.Builder options =
                TaskOptions.builder().batchRows(batchRows).deadline(PATIENCE).timeZone(ZoneOffset.UTC);
        parameters.forEach(options::parameter);
        return pressure.limit(options.attribute(Forced.class, fastPaths()));
    }

    private Forced fastPaths() {
        return Forced.atRandom(new SplittableRandom(encoding));
    }

    ProtocolChecker newChecker() {
        return new ProtocolChecker(drivers, reluctant, pressure.forcedSpills());
    }

    @Override
    public String toString() {
        return (parallel ? "in parallel" : "serially") + " with " + drivers + " drivers, in batches of " + batchRows
                + (reluctant ? ", with reservations refused" : "") + pressure + ", fast paths "
                + fastPaths().choices();
    }
}

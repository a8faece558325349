package dev.sluice.stress.race;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.infra.Status;
import org.openjdk.jcstress.infra.collectors.TestResult;

/** What is wrong with the result of a race. jcstress itself is content with one that never ran. */
final class Verdict {
    private Verdict() {}

    static List<String> findings(@Nullable TestResult result, long minSamples) {
        if (result == null) {
            return List.of("did not run");
        }
        List<String> findings = new ArrayList<>();
        if (result.status() != Status.NORMAL) {
            findings.add("ended with " + result.status());
            findings.addAll(result.getMessages());
            findings.addAll(result.getVmErr());
        } else if (result.getTotalCount() < minSamples) {
            findings.add("took " + result.getTotalCount() + " samples, and needs " + minSamples);
        }
        result.grading().gradingResults.values().stream()
                .filter(outcome -> outcome.count > 0 && outcome.expect != ACCEPTABLE)
                .forEach(outcome -> findings.add("forbidden outcome: " + outcome.id));
        return findings;
    }
}

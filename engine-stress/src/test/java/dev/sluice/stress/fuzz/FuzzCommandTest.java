package dev.sluice.stress.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class FuzzCommandTest {
    private final StringWriter output = new StringWriter();

    @Test
    void aFixedShareOfPlansAgreesWithDuckDbAndMostlyHasRowsToCompare() {
        int status = run("--plans=1000", "--seed=1", "--threads=2");

        assertThat(status).as(output.toString()).isZero();
        assertThat(output.toString())
                .contains("1,000 plans, 0 findings", "merge join", "grouping sets", "broadcast output")
                .containsPattern("[1-9]\\d\\d spilled")
                .containsPattern("[6-9]\\d\\.\\d% +the same rows\\R");
    }

    @Test
    void aPlanIsTheSameWhateverRanBeforeIt() {
        run("--first=198", "--plans=3");
        List<String> together = names();
        output.getBuffer().setLength(0);

        List.of(200, 199, 198).forEach(plan -> run("--first=" + plan, "--plans=1"));

        assertThat(names()).isNotEmpty().hasSameElementsAs(together);
    }

    @Test
    void noPlansAreRefused() {
        assertThat(run("--plans=0")).isEqualTo(2);
        assertThat(output.toString()).contains("--plans and --threads must be positive");
    }

    /** The functions that were compared. */
    private List<String> names() {
        return Pattern.compile("[1-9]\\d* (\\w+\\(\\))")
                .matcher(output.toString())
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private int run(String... arguments) {
        PrintWriter writer = new PrintWriter(output, true);
        return new CommandLine(new FuzzCommand()).setOut(writer).setErr(writer).execute(arguments);
    }
}

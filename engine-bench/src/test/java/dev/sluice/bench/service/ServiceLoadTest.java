package dev.sluice.bench.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.bench.service.Referee.Reply;
import dev.sluice.bench.service.Sales.Question;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ServiceLoadTest {
    private final StringWriter output = new StringWriter();
    private final PrintWriter writer = new PrintWriter(output, true);

    /** Closing the service throws if its engine finds a leak. */
    @Test
    void mixedRequestsAreAnsweredRight() throws IOException {
        Sales sales = new Sales(5000);
        Referee referee = new Referee(sales);
        try (ServiceProcess service = new ServiceProcess(List.of("-XX:TieredStopAtLevel=1"));
                Connection connection = service.connect()) {
            referee.refresh(connection);

            assertThat(new Traffic(sales, referee).run(service, 300, 8)).containsKeys("export", "hang up in export");
        }
        assertThat(referee.conclude(writer)).as(output.toString()).isZero();
    }

    @Test
    void anAnswerFromAnEditionThatHadBeenReplacedFailsTheRun() {
        Sales sales = new Sales(1000);
        Referee referee = new Referee(sales);
        Question question = sales.export(0, 10);
        Fingerprint second = question.answer().apply(1);

        referee.judge(new Reply(question, 200, 1, 2), second);
        assertThat(referee.conclude(writer)).isZero();

        referee.judge(new Reply(question, 200, 2, 2), second);
        assertThat(referee.conclude(writer)).isOne();
    }

    @Test
    void aFingerprintIgnoresOnlyEmptyLinesAndOnRequestTheOrder() throws IOException {
        Fingerprint expected = Fingerprint.of("n", Stream.of("12", "34"));

        assertThat(expected.matches(of("\nn\n12\n\n34\n"), true)).isTrue();
        assertThat(expected.matches(of("n\n34\n12\n"), false)).isTrue();
        assertThat(expected.matches(of("n\n34\n12\n"), true)).isFalse();
        assertThat(expected.matches(of("n\n14\n32\n"), false)).isFalse();
        assertThat(expected.matches(of("n\n12\n34\n5"), false)).isFalse();
    }

    private static Fingerprint of(String text) throws IOException {
        Fingerprint fingerprint = new Fingerprint();
        fingerprint.write(text.getBytes(UTF_8));
        return fingerprint;
    }
}

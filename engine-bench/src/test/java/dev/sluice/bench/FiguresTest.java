package dev.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xml.sax.InputSource;

class FiguresTest {
    private final StringWriter output = new StringWriter();

    @TempDir
    Path folder;

    @Test
    void aChartHasOneScaleAndKeepsNamesAsText() throws Exception {
        String first = file("{'queries': [{'query': 7, 'engineMs': 10, 'peerMs': 20}]}");
        String second = file("{'queries': [{'query': '<b>&', 'engineMs': 40, 'peerMs': 20}]}");

        assertThat(run("chart", first, second)).isZero();

        assertThat(widthOfBar("Q7")).isEqualTo("60");
        assertThat(widthOfBar("<b>&")).isEqualTo("240");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{'queries': [{'query': 1, 'engineMs': 1, 'peerMs': null}]} | lacks peerMs",
                "{} | has no queries",
                "{ | cannot read"
            })
    void aChartNeedsBothTimes(String json, String message) throws IOException {
        assertThat(run("chart", file(json))).isEqualTo(2);
        assertThat(output.toString()).contains(message).doesNotContain("<svg");
    }

    @Test
    void growthComparesTwoRunsOfTheSameQueries() throws IOException {
        String small = file("{'queries': [{'query': 1}], 'totalEngineMs': 10, 'peakBytes': 1048576}");
        String large = file("{'queries': [{'query': 1}], 'totalEngineMs': 95, 'peakBytes': 4194304}");

        assertThat(run("growth", small, large)).isZero();
        assertThat(output.toString()).contains("10.0 to 95.0, 9.50 times", "1.0 to 4.0, 4.00 times");
        assertThat(run("growth", small, file("{'queries': [{'query': 2}]}"))).isEqualTo(2);
        assertThat(output.toString()).contains("different queries");
    }

    private String widthOfBar(String name) throws XPathExpressionException {
        return XPathFactory.newInstance()
                .newXPath()
                .evaluate(
                        "/*/*[. = '" + name + "']/following-sibling::*[1]/@width",
                        new InputSource(new StringReader(output.toString())));
    }

    private String file(String json) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "run", ".json"), json.replace('\'', '"'))
                .toString();
    }

    private int run(String... arguments) {
        PrintWriter writer = new PrintWriter(output);
        return Main.commandLine().setOut(writer).setErr(writer).execute(arguments);
    }
}

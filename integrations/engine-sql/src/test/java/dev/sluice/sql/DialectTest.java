package dev.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class DialectTest {
    private static final Sales SALES = new Sales();

    @AfterAll
    static void close() {
        SALES.close();
    }

    @TestFactory
    Stream<DynamicTest> everydaySpellingsGiveTheRowsThatPostgresqlGives() throws IOException {
        return Stream.of(Sales.resource("dialect.txt").split("\\R\\R", -1))
                .filter(block -> !block.startsWith("#"))
                .map(block -> block.lines().toList())
                .map(lines -> dynamicTest(
                        lines.get(0),
                        () -> assertThat(SALES.rows(lines.get(0)))
                                .isEqualTo(lines.stream()
                                        .skip(1)
                                        .map(DialectTest::plain)
                                        .toList())));
    }

    private static String plain(String row) {
        return Stream.of(row.split("\\|", -1)).map(Sales::plain).collect(Collectors.joining("|"));
    }
}

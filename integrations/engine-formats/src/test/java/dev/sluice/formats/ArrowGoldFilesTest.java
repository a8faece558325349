package dev.sluice.formats;

import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_TYPE;
import static dev.sluice.formats.GoldJson.comparable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ArrowGoldFilesTest {
    private static final Engine ENGINE = Engine.create();
    private static final Map<String, String> REFUSED =
            Map.of("generated_union", "Union", "generated_decimal256", "Decimal", "generated_duration", "Duration");

    @AfterAll
    static void nothingLeaks() {
        ENGINE.close();
    }

    @TestFactory
    Stream<DynamicTest> eachFileMatchesItsJsonOrIsRefusedByTheNameOfAnUnsupportedType() throws IOException {
        return OutsideData.files("arrow-testing", ".json.gz").stream().flatMap(json -> {
            String name = json.getFileName().toString().replace(".json.gz", "");
            return Stream.of(".arrow_file", ".stream")
                    .map(ending -> DynamicTest.dynamicTest(name + ending, () -> {
                        Path file = json.resolveSibling(name + ending);
                        if (REFUSED.containsKey(name)) {
                            assertRefused(file, REFUSED.get(name));
                        } else {
                            assertMatches(file, new GoldJson(json));
                        }
                    }));
        });
    }

    @Test
    void theDurationsThatFitAreRead() throws IOException {
        Path file = OutsideData.path("arrow-testing/cpp-21.0.0/generated_duration.stream");
        GoldJson gold = new GoldJson(file.resolveSibling("generated_duration.json.gz"));

        assertThat(column(scan(ArrowFiles.table(file)).select("f3"))).isEqualTo(gold.column(2));
        assertThat(column(scan(ArrowFiles.table(file)).select("f4"))).isEqualTo(gold.column(3));
    }

    private static void assertMatches(Path file, GoldJson gold) {
        Table table = ArrowFiles.table(file);
        List<String> names = GoldJson.names(gold.fields());
        assertThat(table.rowType().names()).isEqualTo(names);

        var rows = EveryType.read(ENGINE, scan(table));
        for (int index = 0; index < names.size(); index++) {
            int at = index;
            assertThat(rows.stream().map(row -> comparable(row.get(at))).toList())
                    .as("%s of %s", names.get(index), file)
                    .isEqualTo(gold.column(index));
        }
        int last = names.size() - 1;
        assertThat(column(scan(table).select(names.get(last)))).isEqualTo(gold.column(last));
        assertThat(EveryType.read(ENGINE, scan(table).aggregate(List.of(), count())))
                .containsExactly(List.of((long) gold.rowCount()));
    }

    private static void assertRefused(Path file, String type) throws IOException {
        assertThat(unsupportedTypes()).contains(type);
        assertThatExceptionOfType(SluiceException.class)
                .isThrownBy(() -> EveryType.read(ENGINE, scan(ArrowFiles.table(file))))
                .withMessageContainingAll(
                        UNSUPPORTED_TYPE.name(), type, file.getFileName().toString());
    }

    private static List<String> unsupportedTypes() throws IOException {
        String page = Files.readString(Path.of("../../docs/arrow-files.md"));
        int start = page.indexOf("## Unsupported types");
        return Pattern.compile("(?m)^\\| `(\\w+)`")
                .matcher(page.substring(start, page.indexOf("\n## ", start)))
                .results()
                .map(row -> row.group(1))
                .toList();
    }

    private static List<?> column(PlanBuilder plan) {
        return EveryType.read(ENGINE, plan).stream()
                .map(row -> comparable(row.get(0)))
                .toList();
    }
}

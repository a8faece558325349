package dev.sluice.sql.internal.shell;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.formats.CsvOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "a.parquet,PAR1",
        "a.PARQUET,PAR1",
        "a.arrow,ARROW1",
        "a.feather,ARROW1",
        "a.arrows,ÿÿÿÿ",
        "a.csv,'n,s'",
        "a.tsv,n\ts",
        "a.csv.gz,'\037\213'"
    })
    void aWrittenFileIsReadBackByItsNameOrItsContentAloneOrInAFolderOrAGlob(String name, String start)
            throws IOException {
        Path file = folder.resolve(name);
        assertThat(Run.of("--output", file.toString(), "-c", "SELECT 7 AS n, 'x' AS s")
                        .output())
                .isEmpty();
        assertThat(Files.readString(file, ISO_8859_1)).startsWith(start);
        Path nameless =
                Files.copy(file, Files.createDirectories(folder.resolve("sub")).resolve("part"));
        Files.writeString(folder.resolve("sub/README.md"), "# Parts");

        for (Path path : List.of(file, nameless, folder.resolve("sub"), folder.resolve("s*/**/p*"))) {
            assertThat(selectAll(path).output()).as("%s", path).isEqualTo("n,s\n7,x\n");
        }
    }

    @Test
    void aPathMayHoldEqualsSigns() throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("year=2024/month=7")).resolve("a.csv"), "n\n1\n");

        assertThat(selectAll(folder.resolve("year=2024")).output()).isEqualTo("n,month\n1,7\n");
    }

    @Test
    void aMissingFileOrAForeignFormatIsNamed() {
        assertThat(selectAll(folder.resolve("nope")).error(Shell.FAILURE)).contains("FILE_NOT_FOUND", "nope");
        assertThat(selectAll(folder.resolve("a.json")).error(Shell.FAILURE))
                .contains("a.json is not Parquet, Arrow or CSV");
    }

    @Test
    void anAmbiguousFileShowsTheArgumentThatSettlesIt() throws IOException {
        Path plain = Files.writeString(folder.resolve("plain.csv"), "n\n1\n");
        Path file = Files.writeString(folder.resolve("days.csv"), "d,n\n01/02/2024,1\n");

        assertThat(selectAll(file, "--table", "a=" + plain).error(Shell.FAILURE))
                .contains("AMBIGUOUS_FILE")
                .endsWith("\n  --csv-option t.dayFirst=true (or false)\n");
        assertThat(selectAll(file, "--csv-option", "T.dayFirst=true").output()).isEqualTo("d,n\n2024-02-01,1\n");
    }

    @Test
    void csvOptionsAddUp() throws IOException {
        Path file = Files.writeString(folder.resolve("a.txt"), "title\nné:p\n\"a:1,5\n#note\n-:?\nb:?\n", ISO_8859_1);
        String[] options = Stream.of(
                        "charset=latin1",
                        "skipLines=1",
                        "delimiter=:",
                        "quote=none",
                        "decimalSeparator=,",
                        "nullValues=-",
                        "nullValues=?",
                        "skipRowsStartingWith=#",
                        "columnType=p:decimal(5,2)",
                        "header=true")
                .map(option -> "--csv-option=t." + option)
                .toArray(String[]::new);

        assertThat(selectAll(file, options).output()).isEqualTo("né,p\n\"\"\"a\",1.50\n,\nb,\n");
    }

    @Test
    void aSchemaIsGivenAColumnAtATime() throws IOException {
        Path file = Files.writeString(folder.resolve("a.csv"), "1,2\n3,4\n");

        assertThat(selectAll(file, "--csv-option=t.schema=a:DOUBLE", "--csv-option=t.schema=b:integer")
                        .output())
                .isEqualTo("a,b\n1.0,2\n3.0,4\n");
    }

    @Test
    void everyOptionOfTheCsvReaderHasASpelling() {
        String known = selectAll(folder, "--csv-option", "t.nope=1").error(Shell.WRONG_USAGE);

        assertThat(CsvOptions.Builder.class.getMethods())
                .filteredOn(method -> method.getReturnType() == CsvOptions.Builder.class
                        && !method.getName().equals("escapeFormulas"))
                .isNotEmpty()
                .allSatisfy(method -> {
                    assertThat(known).contains(method.getName());
                    assertThat(selectAll(folder, "--csv-option", "t." + method.getName() + "=?!")
                                    .err())
                            .doesNotContain("expected one of");
                });
    }

    @Test
    void csvOptionsForAnotherFormatAreRefused() {
        assertThat(selectAll(folder.resolve("a.parquet"), "--csv-option=t.header=true")
                        .error(Shell.FAILURE))
                .contains("which is not CSV");
    }

    private static Run selectAll(Path path, String... more) {
        return Run.of(Stream.concat(
                        Stream.of("--table", "t=" + path, "--format", "csv", "-c", "SELECT * FROM T"), Stream.of(more))
                .toArray(String[]::new));
    }
}

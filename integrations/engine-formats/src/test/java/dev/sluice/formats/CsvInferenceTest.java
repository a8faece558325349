package dev.sluice.formats;

import static dev.sluice.error.ErrorCode.AMBIGUOUS_FILE;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.error.ErrorCode.UNKNOWN_COLUMN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them: each reads as the clean one does, or names the option that settles it. */
class CsvInferenceTest {
    private static final Engine ENGINE = Engine.create();
    private static final String CLEAN = "id VARCHAR, name VARCHAR, price DOUBLE, day DATE"
            + " [[007, Zoë, 1234.5, 2024-01-31], [012, a b, null, 2024-02-01]]";

    @TempDir
    Path folder;

    @AfterAll
    static void closeEngine() {
        ENGINE.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name,price,day\n007,Zoë,1234.5,2024-01-31\n012,a b,,2024-02-01\n",
                "\ufeffid,name,price,day\r\n007,Zoë,1234.5,2024-01-31\r\n012,a b,NA,2024-02-01",
                "id,name,price,day\r007,Zoë,1234.5,2024/01/31\r012,a b,#N/A,2024/2/1\r",
                "id;name;price;day\n007;Zoë;1.234,5;31.01.2024\n012;a b;;01.02.2024\n",
                "sep=;\r\nid;name;price;day\r\n007;Zoë;1 234,50;31/01/2024\r\n012;a b;;01/02/2024\r\n",
                "id\tname\tprice\tday\n007\tZoë\t1,234.5\t1/31/2024\n012\ta b\tNULL\t2/1/2024\n",
                "id|name|price|day|\n007|Zoë|1.2345e3|31 Jan 2024|\n012|a b||01-Feb-2024|\n",
                "id,name,price,day\n007,Zoë,1234.5,\"January 31, 2024\",\n012,a b,,\"Feb 1, 2024\",\n",
                "\"id\",\"name\",\"price\",\"day\"\n\"007\",\"Zoë\",\"1234.5\",\"2024-01-31\"\n\"012\",\"a b\",\"\",\"2024-02-01\"",
                "id, name, price, day\n007, Zoë, \"1,234.5\", 2024-01-31\n012, \"a b\", , 2024-02-01\n",
                " id ,name,price ,day\n007,Zoë, 1234.5 ,2024-01-31 \n012,a b, ,2024-02-01\n",
                "\nid,name,price,day\n\n007,Zoë,1234.5,2024-01-31\n,,,\n  \n012,a b,,2024-02-01\n\n\n",
                "Sales\nid,name,price,day\n007,Zoë,1234.5,2024-01-31\n012,a b,,2024-02-01\n",
                "Sales,,,\nMade,2024-03-01,,\n,,,\nid,name,price,day\n007,Zoë,1234.5,2024-01-31\n012,a b,,2024-02-01\n",
                "Sales, 2024\n\nid;name;price;day\n007;Zoë;1234,5;2024-01-31\n012;a b;;2024-02-01\n"
            })
    void readsAsTheCleanFile(String text) throws IOException {
        assertThat(read(text, options())).isEqualTo(CLEAN);
    }

    static Stream<Arguments> tables() {
        return Stream.of(
                arguments("a,b\n(1.50),(1)\n2.5-,2-\n", "a DOUBLE, b VARCHAR [[-1.5, (1)], [-2.5, 2-]]"),
                arguments("a,b\n1,x\n,\"\"\n,\n\"\"\n", "a BIGINT, b VARCHAR [[1, x], [null, ]]"),
                arguments(
                        "land,2019,2020\nFR,1500,1950\nDE,2050,3000\n",
                        "land VARCHAR, 2019 BIGINT, 2020 BIGINT [[FR, 1500, 1950], [DE, 2050, 3000]]"),
                arguments("land,2024-01-31\nFR,1\n", "land VARCHAR, 2024-01-31 BIGINT [[FR, 1]]"),
                arguments("1,2,3\n4,5,6\n", "column1 BIGINT, column2 BIGINT, column3 BIGINT [[1, 2, 3], [4, 5, 6]]"),
                arguments(",name\n0,x\n", "column1 BIGINT, name VARCHAR [[0, x]]"),
                arguments("n,name\n1,x\n2,\\N\n", "n BIGINT, name VARCHAR [[1, x], [2, null]]"),
                arguments("n,land\n1,\"DE\"\n2,NA\n3,\"NA\"\n", "n BIGINT, land VARCHAR [[1, DE], [2, null], [3, NA]]"),
                arguments("gene,n\n1,5\n2,6\nX,7\n", "gene VARCHAR, n BIGINT [[1, 5], [2, 6], [X, 7]]"),
                arguments("ip,sku\n192.168.100.200,12E4\n", "ip VARCHAR, sku VARCHAR [[192.168.100.200, 12E4]]"),
                arguments("n,name\n1,NULL\n2,\"NULL\"\n3,x\n", "n BIGINT, name VARCHAR [[1, null], [2, NULL], [3, x]]"),
                arguments(
                        "\"n\",\"sex\"\n\"NA\",\"NA\"\n\"2\",\"male\"\n",
                        "n BIGINT, sex VARCHAR [[null, null], [2, male]]"),
                arguments("a,b\nx,#REF!\n#REF!,#REF!\n", "a VARCHAR, b VARCHAR [[x, #REF!], [#REF!, #REF!]]"),
                arguments("a,b\n", "a VARCHAR, b VARCHAR []"),
                arguments("1,x\n2,y\n", "column1 BIGINT, column2 VARCHAR [[1, x], [2, y]]"),
                arguments(
                        "1,,\n2,3,4\n", "column1 BIGINT, column2 BIGINT, column3 BIGINT [[1, null, null], [2, 3, 4]]"),
                arguments("1,5;2,5\n3,5;4,5\n", "column1 DOUBLE, column2 DOUBLE [[1.5, 2.5], [3.5, 4.5]]"),
                arguments("a,,a,a_2\n1,2,3,4\n", "a BIGINT, column2 BIGINT, a_3 BIGINT, a_2 BIGINT [[1, 2, 3, 4]]"),
                arguments("\"a\nb\",c\n\"x\r\n\"\"y\",5\" nail\n", "a\nb VARCHAR, c VARCHAR [[x\r\n\"y, 5\" nail]]"),
                arguments("a,b\n\"\",1\n,2\n x ,3\n", "a VARCHAR, b BIGINT [[, 1], [null, 2], [ x , 3]]"),
                arguments("a,b\nTRUE,NO\nno,NO\n", "a BOOLEAN, b VARCHAR [[true, NO], [false, NO]]"),
                arguments("a\n-9223372036854775808\n−5\n", "a BIGINT [[-9223372036854775808], [-5]]"),
                arguments("a\n9223372036854775808\n1\n", "a DECIMAL(38,0) [[9223372036854775808], [1]]"),
                arguments("a\n9007199254740993\n0.5\n", "a DECIMAL(38,1) [[9007199254740993.0], [0.5]]"),
                arguments("a\n1\n" + "9".repeat(39), "a VARCHAR [[1], [" + "9".repeat(39) + "]]"),
                arguments("a\n1.234\n2\nNaN\n-inf\n", "a DOUBLE [[1.234], [2.0], [NaN], [-Infinity]]"),
                arguments("a,b\n+4930123456,555 123 456\n", "a VARCHAR, b VARCHAR [[+4930123456, 555 123 456]]"),
                arguments("a;b\n1.234;0,5\n", "a BIGINT, b DOUBLE [[1234, 0.5]]"),
                arguments("a,b\n01/02/2024,01/13/2024\n", "a DATE, b DATE [[2024-01-02, 2024-01-13]]"),
                arguments("a\n2024-02-29\n2023-02-29\n", "a VARCHAR [[2024-02-29], [2023-02-29]]"),
                arguments("a\n9:05\n12:00:01.5 AM\n1:00 pm\n", "a TIME [[09:05], [00:00:01.500], [13:00]]"),
                arguments("a\n2024-01-02\n13/1/2024 3:04 PM\n", "a TIMESTAMP [[2024-01-02T00:00], [2024-01-13T15:04]]"),
                arguments(
                        "a\n2024-01-02T05:30:00+05:30\n2024-01-01 23:00:00 -0100\n2024-01-02 00:00Z\n",
                        "a TIMESTAMP_TZ [[2024-01-02T00:00:00Z], [2024-01-02T00:00:00Z], [2024-01-02T00:00:00Z]]"),
                arguments("land,n\nNA,1\nDE,2\n", "land VARCHAR, n BIGINT [[NA, 1], [DE, 2]]"),
                arguments(
                        "sex,n\nNA,NA\nmale,2\n\"NA\",3\n",
                        "sex VARCHAR, n BIGINT [[null, null], [male, 2], [NA, 3]]"));
    }

    @ParameterizedTest
    @MethodSource("tables")
    void infersNamesAndTypes(String text, String expected) throws IOException {
        assertThat(read(text, options())).isEqualTo(expected);
    }

    static Stream<Arguments> questions() {
        return Stream.of(
                arguments(
                        "who,n\nx,#DIV/0!\ny,3\nz,10\n",
                        AMBIGUOUS_FILE,
                        "line 2, column 2|#DIV/0!|nullValues|columnType",
                        options().nullValues("#DIV/0!"),
                        "who VARCHAR, n BIGINT [[x, null], [y, 3], [z, 10]]"),
                arguments(
                        "\"land\",\"n\"\n\"DE\",\"NA\"\n\"NA\",\"2\"\n",
                        AMBIGUOUS_FILE,
                        "line 3, column 1|nullValues|columnType",
                        options().nullValues("NA"),
                        "land VARCHAR, n BIGINT [[DE, null], [null, 2]]"),
                arguments(
                        "id,n\n1,2\n3,4\nid,n\n5,6\n",
                        AMBIGUOUS_FILE,
                        "line 4|header comes again|skipRowsStartingWith and schema",
                        options().skipRowsStartingWith("id").schema(RowType.of("id", Type.BIGINT, "n", Type.BIGINT)),
                        "id BIGINT, n BIGINT [[1, 2], [3, 4], [5, 6]]"),
                arguments(
                        "n, song\n1, \"Help\" live\n2, Rain\n",
                        MALFORMED_FILE,
                        "line 2|quote",
                        options().quote('\0'),
                        "n BIGINT, song VARCHAR [[1, \"Help\" live], [2, Rain]]"),
                arguments(
                        "n\tsong\n1\t\"Help\" live\n",
                        MALFORMED_FILE,
                        "line 2|quote",
                        options().quote('\0'),
                        "n BIGINT, song VARCHAR [[1, \"Help\" live]]"),
                arguments(
                        "id,what,n\n1,x,2\n,Summe,2\n",
                        AMBIGUOUS_FILE,
                        "line 3|skipTotals",
                        options().skipTotals(true),
                        "id BIGINT, what VARCHAR, n BIGINT [[1, x, 2]]"),
                arguments(
                        "id,a,n\n1,x,2\n2,y,3\nBalance,,5\n,,\n",
                        AMBIGUOUS_FILE,
                        "line 4|Balance|skipRowsStartingWith",
                        options().skipRowsStartingWith("Balance"),
                        "id BIGINT, a VARCHAR, n BIGINT [[1, x, 2], [2, y, 3]]"),
                arguments(
                        "id,n\n1,2\n2,3\nother,\n",
                        AMBIGUOUS_FILE,
                        "line 4|columnType",
                        options().columnType("id", Type.VARCHAR),
                        "id VARCHAR, n BIGINT [[1, 2], [2, 3], [other, null]]"),
                arguments(
                        "# log\nt,v\n1,2\n# pause\n3,4\n# a, b, c\n(2 rows)\n5,6\n",
                        MALFORMED_FILE,
                        "line 4|skipRowsStartingWith",
                        options().skipRowsStartingWith("#", "("),
                        "t BIGINT, v BIGINT [[1, 2], [3, 4], [5, 6]]"),
                arguments(
                        "id,n\n1,2\n2,3\nTotal:,5\n\n",
                        AMBIGUOUS_FILE,
                        "line 4|skipTotals",
                        options().skipTotals(true),
                        "id BIGINT, n BIGINT [[1, 2], [2, 3]]"),
                arguments(
                        "firm,n\nShell,2\nTotal,5\n",
                        AMBIGUOUS_FILE,
                        "line 3|skipTotals",
                        options().skipTotals(false),
                        "firm VARCHAR, n BIGINT [[Shell, 2], [Total, 5]]"),
                arguments(
                        "Who,What\nname,n\nx,1\ny,2\n",
                        AMBIGUOUS_FILE,
                        "line 2|skipLines",
                        options().skipLines(1),
                        "name VARCHAR, n BIGINT [[x, 1], [y, 2]]"),
                arguments(
                        "name,n\n,kg\nx,1\ny,2\n",
                        AMBIGUOUS_FILE,
                        "line 2|units|schema",
                        options().skipLines(2).schema(RowType.of("name", Type.VARCHAR, "n", Type.BIGINT)),
                        "name VARCHAR, n BIGINT [[x, 1], [y, 2]]"),
                arguments(
                        "tags,n\n\"1,2\",1.234\n",
                        AMBIGUOUS_FILE,
                        "line 2, column 2|decimalSeparator",
                        options().decimalSeparator('.'),
                        "tags VARCHAR, n DOUBLE [[1,2, 1.234]]"),
                arguments(
                        "a\n01/01/2024\n01/02/2024\n",
                        AMBIGUOUS_FILE,
                        "line 3, column 1|01/02/2024|dayFirst",
                        options().dayFirst(true),
                        "a DATE [[2024-01-01], [2024-02-01]]"),
                arguments(
                        "a\n1/2/24 10:00\n",
                        AMBIGUOUS_FILE,
                        "line 2|1/2/24|dateFormat",
                        options().dateFormat("M/d/yy").header(true),
                        "a TIMESTAMP [[2024-01-02T10:00]]"),
                arguments(
                        "a;b\nx;1.234\n",
                        AMBIGUOUS_FILE,
                        "line 2, column 2 \"b\"|1.234|decimalSeparator",
                        options().decimalSeparator(','),
                        "a VARCHAR, b BIGINT [[x, 1234]]"),
                arguments(
                        "a,b\nx,\"1,234\"\n",
                        AMBIGUOUS_FILE,
                        "line 2|1,234|decimalSeparator",
                        options().decimalSeparator(','),
                        "a VARCHAR, b DOUBLE [[x, 1.234]]"),
                arguments(
                        "land,n\nDE,NA\nNA,2\n",
                        AMBIGUOUS_FILE,
                        "line 3, column 1|nullValues|columnType",
                        options().columnType("land", Type.VARCHAR),
                        "land VARCHAR, n BIGINT [[DE, null], [NA, 2]]"),
                arguments(
                        "land,2020\nFR,1.5\n",
                        AMBIGUOUS_FILE,
                        "line 1|header",
                        options().header(true),
                        "land VARCHAR, 2020 DOUBLE [[FR, 1.5]]"),
                arguments(
                        "price\n1,5\n2,5\n",
                        AMBIGUOUS_FILE,
                        "line 1|delimiter",
                        options().delimiter(';'),
                        "price DOUBLE [[1.5], [2.5]]"),
                arguments(
                        "People\nname,city\nAnn,Rome\n",
                        AMBIGUOUS_FILE,
                        "line 1|skipLines",
                        options().skipLines(1),
                        "name VARCHAR, city VARCHAR [[Ann, Rome]]"),
                arguments(
                        "a,b;c\nx,y;z\n",
                        AMBIGUOUS_FILE,
                        "line 1|delimiter",
                        options().delimiter(';'),
                        "a,b VARCHAR, c VARCHAR [[x,y, z]]"),
                arguments(
                        "a,b\n1,2\n\n3\n",
                        MALFORMED_FILE,
                        "line 4, column 2|padShortRows",
                        options().padShortRows(true),
                        "a BIGINT, b BIGINT [[1, 2], [3, null]]"),
                arguments(
                        "a,b\n1,x\n2,'y,z'\n",
                        MALFORMED_FILE,
                        "line 3, column 3|quote",
                        options().quote('\''),
                        "a BIGINT, b VARCHAR [[1, x], [2, y,z]]"),
                arguments(
                        "a,b\n1,x\n2,\"y\n3,z\n",
                        MALFORMED_FILE,
                        "line 3, column 2|never closed|quote",
                        options().quote('\''),
                        "a BIGINT, b VARCHAR [[1, x], [2, \"y], [3, z]]"));
    }

    @ParameterizedTest
    @MethodSource("questions")
    void namesTheOptionThatSettlesIt(
            String text, ErrorCode code, String parts, CsvOptions.Builder answer, String expected) throws IOException {
        assertRefused(text, options(), code, parts.split("\\|"));
        assertThat(read(text, answer)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ",0\nx,5\n",
                "0,1,2\n.5,.2,.1\n",
                "age,10,20,30\nx,5,3,8\n",
                "Ann,$5\nBob,$6\n",
                "Ann,Rome\nBob,Rome\n",
                "Ann,NA\nBob,4\n",
                "a@b.c\nd@e.f\n"
            })
    void asksWhetherAnUnusualFirstRowIsAHeader(String text) {
        assertRefused(text, options(), AMBIGUOUS_FILE, "line 1", "Set header");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,n\n1,0.1\n2,0.2\n3,4\n,4.3\n",
                "id;n\r\n1;0,1\r\n2;0,2\r\n\r\n3;4\r\n;4,30\r\n;\r\n",
                "id,n\n1,0.1\n2,0.2\n3,4\nRazem,4.3\n",
                "id,n\n1,0.1\n2,0.2\n3,4\nTotal sales,4.3\n",
                "id,n\nAll,4.3\n1,0.1\n2,0.2\n3,4\n",
                "id,n\n1,0.1\n2,0.2\nSubtotal,0.3\n3,4\nSubtotal,4\nTotal,4.3\n",
                "id,n\n1,0.1\n2,0.2\nEast Total,0.3\n3,4\nWest Total,4\nGrand Total,4.3\n",
                "id,n\n1,0.1\n2,0.2\n,0.3\n3,4\n,4\n,4.3\n"
            })
    void findsTotalsByTheirSums(String text) throws IOException {
        CsvOptions skip = options().skipTotals(true).build();
        String expected = "id BIGINT, n DOUBLE [[1, 0.1], [2, 0.2], [3, 4.0]]";

        assertRefused(text, options(), AMBIGUOUS_FILE, "of the others", "Set skipTotals");
        assertThat(describe(CsvTables.inChunks(folder.resolve("table.csv"), skip, 8)))
                .isEqualTo(expected);
        assertThat(read(text, options().skipTotals(false))).contains("4.3]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "who,n\nx,1\ny,2\nz,3\n,7\n",
                "who,n\nx,1\ny,2\nz,3\nw,6\n",
                "who,n\nx,1\ny,2\n,3\n",
                "who,n\nx,1\ny,2\n,6\nz,3\n",
                "who,n\nx,1\ny,-1\nz,0\n,0\n",
                "who,n\nx,1\n,1\ny,1\n,1\nz,1\n,1\n",
                "who,n\nShell,1\nTotal Energies,5\nEni,2\n",
                "sex,n\nmen,1\nwomen,2\nTotal,3\nmen,4\nwomen,5\nTotal,9\n"
            })
    void keepsRowsThatOnlyResembleTotals(String text) throws IOException {
        Table table = Csv.table(Files.writeString(folder.resolve("table.csv"), text));

        assertThat(CsvTables.rows(ENGINE, table, 1)).hasSize((int) text.lines().count() - 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"n,t\n1,\"a \\\"b\\\" c\"\n2,\"x\"\n", "n, t\n1, \"a \\\"b\\\" c\"\n2, \"x\"\n"})
    void saysThatABackslashEscapesNoQuote(String text) {
        assertRefused(text, options(), MALFORMED_FILE, "line 2", "backslash");
    }

    @Test
    void aDatePatternMakesDatesOfDigits() throws IOException {
        assertThat(read("n,day\n1,20240105\n", options().dateFormat("yyyyMMdd")))
                .isEqualTo("n BIGINT, day DATE [[1, 2024-01-05]]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"M/d/yy H:mm", "M/d/yy[ H:mm]", "YYYY-MM-DD", "dd/mm/yyyy"})
    void aDatePatternIsOfAWholeDateAndNoMore(String pattern) {
        assertThatExceptionOfType(SluiceException.class)
                .isThrownBy(() -> options().dateFormat(pattern))
                .withMessageContainingAll("INVALID_ARGUMENT", "no time");
    }

    @Test
    void withASchemaARowOfDelimitersIsData() throws IOException {
        RowType schema = RowType.of("a", Type.BIGINT, "b", Type.VARCHAR);
        String text = "a,b\n1,\\N\n,\n\n";

        assertThat(read(text, options().schema(schema))).isEqualTo("a BIGINT, b VARCHAR [[1, null], [null, null]]");
        assertThat(read(text, options().schema(schema).keepBlankRows(false)))
                .isEqualTo("a BIGINT, b VARCHAR [[1, null]]");
    }

    @Test
    void anEmptyFileHasNoRows() throws IOException {
        assertThat(read("", options())).isEqualTo(" []");
        assertThat(read("\n\n", options().schema(RowType.of("a", Type.DATE, "b", Type.DATE))))
                .isEqualTo("a DATE, b DATE []");
    }

    @Test
    void keepsBlankRowsOnRequest() throws IOException {
        assertThat(read("a,b\n1,2\n,\n\n", options().keepBlankRows(true)))
                .isEqualTo("a BIGINT, b BIGINT [[1, 2], [null, null]]");
        assertThat(read("a\n1\n\n2\n", options().keepBlankRows(true))).isEqualTo("a BIGINT [[1], [null], [2]]");
    }

    @Test
    void givenNullSpellingsReplaceTheUsualOnes() throws IOException {
        assertThat(read("a,b,c\n-999,-,NA\n1,x,2\n", options().nullValues("-999", "-")))
                .isEqualTo("a BIGINT, b VARCHAR, c VARCHAR [[null, null, NA], [1, x, 2]]");
    }

    @Test
    void aSchemaGoesByNameIfTheHeaderHasItsNamesAndElseByPosition() throws IOException {
        RowType schema = RowType.of("n", Type.SMALLINT, "price", Type.decimal(5, 2));
        String expected = "n SMALLINT, price DECIMAL(5,2) [[7, 1.50]]";

        assertThat(read("price,note,n\n1.5,x,007\n", options().schema(schema))).isEqualTo(expected);
        assertThat(read("count,cost\n7,1.500\n", options().schema(schema))).isEqualTo(expected);
        assertThat(read("7,1.5\n", options().schema(schema))).isEqualTo(expected);
        assertRefused("price,count\n1,7\n", options().schema(schema), AMBIGUOUS_FILE, "\"price\"", "schema");
    }

    @Test
    void aGivenTypeNeverChangesAValue() {
        assertRefused("a\n128\n", options().columnType("a", Type.TINYINT), MALFORMED_FILE, "line 2", "TINYINT");
        assertRefused("a\n1.25\n", options().columnType("a", Type.decimal(5, 1)), MALFORMED_FILE, "1.25");
        assertRefused("a\n1000\n", options().columnType("a", Type.decimal(5, 2)), MALFORMED_FILE, "1000");
        assertRefused("a\n1e30\n", options().columnType("a", Type.decimal(30, 0)), MALFORMED_FILE, "1e30");
        assertRefused("a\n2024-01-01 10:00\n", options().columnType("a", Type.DATE), MALFORMED_FILE, "DATE");
        assertRefused("a\n1\n", options().columnType("b", Type.DATE), UNKNOWN_COLUMN, "columnType", "[a]");
    }

    @Test
    void filesOfOneTableGetTypesThatHoldThemAll() throws IOException {
        Files.writeString(folder.resolve("1.csv"), "n,id,at,late\n1,5,2024-01-01,NA\n");
        Files.writeString(folder.resolve("2.csv"), "id;n;at;late;more\n05;2,5;2024-01-01 10:00;true;x\n");

        assertThat(describe(Csv.table(folder)))
                .isEqualTo("n DOUBLE, id VARCHAR, at TIMESTAMP, late BOOLEAN, more VARCHAR"
                        + " [[1.0, 5, 2024-01-01T00:00, null, null], [2.5, 05, 2024-01-01T10:00, true, x]]");
    }

    @Test
    void theCharacterSetIsNeverGuessed() throws IOException {
        Path latin = Files.writeString(folder.resolve("latin.csv"), "a,b\n1,x\n2,Zoë\n", ISO_8859_1);
        Path wide = Files.writeString(folder.resolve("wide.csv"), "\ufeffa,b\n1,x\n2,Zoë\n", UTF_16LE);
        String expected = "a BIGINT, b VARCHAR [[1, x], [2, Zoë]]";

        assertThatExceptionOfType(SluiceException.class)
                .isThrownBy(() -> Csv.table(latin))
                .withMessageContainingAll("MALFORMED_FILE", "latin.csv, line 3", "charset");
        assertThat(describe(Csv.table(latin, options().charset(ISO_8859_1).build())))
                .isEqualTo(expected);
        assertThat(describe(Csv.table(wide, options().charset(UTF_16LE).build())))
                .isEqualTo(expected);
        assertRefused("\ufeffa\nZoë\n", options().charset(ISO_8859_1), MALFORMED_FILE, "UTF-8", "charset");
        assertRefused("a\0\n\0", options().charset(UTF_16), MALFORMED_FILE, "byte order", "charset");
    }

    @Test
    void refusesWhatIsPastTheLimits() {
        assertRefused("a,".repeat(10_001) + "\n", options(), LIMIT_EXCEEDED, "10000 cells");
        assertRefused("a,b\n1,2\n3,\"" + "x\n".repeat(1_100_000), options(), LIMIT_EXCEEDED, "line 3", "quote");
        assertRefused("x".repeat(2_200_000), options(), LIMIT_EXCEEDED, "line 1");
    }

    private static CsvOptions.Builder options() {
        return CsvOptions.builder();
    }

    private void assertRefused(String text, CsvOptions.Builder options, ErrorCode code, String... parts) {
        assertThatExceptionOfType(SluiceException.class)
                .isThrownBy(() -> read(text, options))
                .withMessageStartingWith(code.name())
                .withMessageContaining("table.csv")
                .withMessageContainingAll(parts);
    }

    private String read(String text, CsvOptions.Builder options) throws IOException {
        return describe(Csv.table(Files.writeString(folder.resolve("table.csv"), text), options.build()));
    }

    private static String describe(Table table) {
        RowType type = table.rowType();
        return IntStream.range(0, type.size())
                        .mapToObj(index -> type.name(index) + " " + type.type(index))
                        .collect(Collectors.joining(", "))
                + " " + CsvTables.rows(ENGINE, table, 1);
    }
}

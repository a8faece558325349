package dev.sluice.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Published data sets, read with no options. DuckDB has to be told which of them write NA for null. */
class CsvOutsideFilesTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "airlines        | '' | VARCHAR VARCHAR",
                "airports        | '' | VARCHAR VARCHAR VARCHAR VARCHAR VARCHAR DOUBLE DOUBLE",
                "flights-airport | '' | VARCHAR VARCHAR BIGINT",
                "planes          | NA | VARCHAR BIGINT VARCHAR VARCHAR VARCHAR BIGINT BIGINT BIGINT VARCHAR",
                "penguins_raw    | NA | VARCHAR BIGINT VARCHAR VARCHAR VARCHAR VARCHAR VARCHAR BOOLEAN DATE DOUBLE DOUBLE"
                        + " BIGINT BIGINT VARCHAR DOUBLE DOUBLE VARCHAR",
                "weather         | NA | VARCHAR BIGINT BIGINT BIGINT BIGINT DOUBLE DOUBLE DOUBLE BIGINT DOUBLE DOUBLE"
                        + " DOUBLE DOUBLE DOUBLE TIMESTAMP_TZ"
            })
    void hasTheTypesAndValuesThatOneWouldExpect(String name, String nullSpelling, String types) throws SQLException {
        Path file = OutsideData.path("csv/" + name + ".csv");
        Table table = Csv.table(file);

        assertThat(table.rowType().types().stream().map(String::valueOf).collect(Collectors.joining(" ")))
                .isEqualTo(types);
        try (Engine engine = Engine.create()) {
            assertThat(CsvTables.rows(engine, table, 1)).isEqualTo(readByDuckDb(file, nullSpelling));
        }
    }

    private static List<List<Object>> readByDuckDb(Path file, String nullSpelling) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false");
            ResultSet result = statement.executeQuery(
                    "FROM read_csv('%s', nullstr = '%s', sample_size = -1)".formatted(file, nullSpelling));
            int width = result.getMetaData().getColumnCount();
            List<List<Object>> rows = new ArrayList<>();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= width; column++) {
                    Object value = result.getObject(column);
                    row.add(value instanceof OffsetDateTime time ? time.toInstant() : value);
                }
                rows.add(row);
            }
            return rows;
        }
    }
}

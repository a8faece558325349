package dev.sluice.bench.tpcds;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The 103 texts, which come from the test jar of Spark SQL. Four of the 99 queries have two, such as 14a and 14b. */
final class TpcdsQueries {
    private static final int QUERIES = 99;

    private TpcdsQueries() {}

    static List<String> names() {
        return IntStream.rangeClosed(1, QUERIES)
                .boxed()
                .flatMap(number -> Stream.of(number.toString(), number + "a", number + "b"))
                .filter(name -> TpcdsQueries.class.getResource(path(name)) != null)
                .toList();
    }

    /** In standard SQL, which both engines get. */
    static String sql(String name) {
        try (InputStream text = TpcdsQueries.class.getResourceAsStream(path(name))) {
            return SparkSpelling.toStandard(
                    new String(Objects.requireNonNull(text).readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String path(String name) {
        return "/tpcds/q" + name + ".sql";
    }
}

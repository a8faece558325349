import java.util.List;

/** Fails if depending on Sluice has put a test or benchmark library, or an old SLF4J, on the class path. */
public class CleanClassPath {
    private static final List<String> UNWANTED = List.of(
            "com.tngtech.archunit.core.domain.JavaClass",
            "dev.sluice.bench.Main",
            "dev.sluice.stress.Main",
            "io.trino.tpcds.Table",
            "io.trino.tpch.TpchTable",
            "org.assertj.core.api.Assertions",
            "org.duckdb.DuckDBDriver",
            "org.junit.Test",
            "org.junit.jupiter.api.Test",
            "org.openjdk.jcstress.Main",
            "org.openjdk.jmh.Main",
            "org.slf4j.simple.SimpleLogger",
            "org.testng.TestNG");

    public static void main(String[] args) {
        if (!isPresent("dev.sluice.Engine")) {
            throw new IllegalStateException("Sluice is not on the class path");
        }
        if (!isPresent("org.slf4j.spi.SLF4JServiceProvider")) {
            throw new IllegalStateException("SLF4J is older than 2.0, and would not find the user's logger");
        }
        List<String> found = UNWANTED.stream().filter(CleanClassPath::isPresent).toList();
        if (!found.isEmpty()) {
            throw new IllegalStateException("Sluice brings test or benchmark classes: " + found);
        }
    }

    private static boolean isPresent(String name) {
        return ClassLoader.getSystemResource(name.replace('.', '/') + ".class") != null;
    }
}

package dev.sluice.formats;

import static dev.sluice.dsl.PlanBuilder.scan;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.nio.Buffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NoJvmFlagTest {
    @Test
    void everyFormatIsWrittenAndReadWithoutOpeningJavaNio(@TempDir Path folder)
            throws IOException, InterruptedException {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Child.class.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(child.getInputStream().readAllBytes(), UTF_8);

        assertThat(child.waitFor()).as(output).isZero();
        assertThat(output.lines()).contains("open: false", "parquet: 90", "csv: 90", "arrow: 90", "arrows: 90");
    }

    static final class Child {
        private static final RowType TYPE = EveryType.TYPE.select(List.of("medium", "price", "words", "day", "list"));

        private Child() {}

        public static void main(String[] arguments) throws IOException {
            System.out.println("open: " + Buffer.class.getModule().isOpen("java.nio", Child.class.getModule()));
            Path folder = Path.of(arguments[0]);
            copy(folder.resolve("parquet"), Parquet.format(), Parquet::table);
            copy(folder.resolve("csv"), Csv.format(), Csv::table);
            copy(folder.resolve("arrow"), ArrowFiles.fileFormat(ArrowFiles.Codec.ZSTD), ArrowFiles::table);
            copy(folder.resolve("arrows"), ArrowFiles.streamFormat(ArrowFiles.Codec.LZ4), ArrowFiles::table);
        }

        /** Writes to a stream, copies that with the write operator, and prints how many rows the copy has. */
        private static void copy(Path copy, OutputFormat format, Function<Path, Table> tables) throws IOException {
            try (Engine engine = Engine.create()) {
                byte[] bytes = EveryType.write(engine, format, TYPE, EveryType.rows(TYPE, 45), 2);
                Path original = Files.write(copy.resolveSibling(copy.getFileName() + "-original"), bytes);
                EveryType.read(engine, scan(tables.apply(original)).then(format.writeTo(copy)));
                System.out.println(copy.getFileName() + ": "
                        + EveryType.read(engine, scan(tables.apply(copy))).size());
            }
        }
    }
}

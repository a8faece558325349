package dev.sluice.formats.internal.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.type.Type;
import java.time.LocalDate;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PlainCellsTest {
    private static final String ALPHABET = "00123456789012.-/:";

    private final Random random = new Random(1);

    @Test
    void readsNoNumberOtherwiseThanTheFullParser() {
        NumberParser full = new NumberParser();
        int read = 0;
        for (int round = 0; round < 20_000; round++) {
            char[] cell = new char[random.nextInt(18)];
            for (int at = 0; at < cell.length; at++) {
                cell[at] = randomCharacter();
            }
            double decimal = PlainCells.decimal(cell, 0, cell.length);
            if (!Double.isNaN(decimal)) {
                assertThat(full.parse(cell, 0, cell.length, '.') && !full.looksLikeId())
                        .isTrue();
                assertThat(decimal).isEqualTo(full.toDouble());
                read++;
            }
            long integer = PlainCells.integer(cell, 0, cell.length);
            if (integer != PlainCells.MISS) {
                assertThat(integer).isEqualTo(Long.parseLong(new String(cell)));
                assertThat((double) integer).isEqualTo(decimal + 0.0);
            }
        }
        assertThat(read).isGreaterThan(2000);
    }

    @Test
    void readsNoDateOtherwiseThanTheFullParser() {
        DateTimeParser full = new DateTimeParser(null);
        int read = 0;
        for (int round = 0; round < 20_000; round++) {
            char[] cell = LocalDate.ofEpochDay(random.nextInt(80_000) - 30_000)
                    .toString()
                    .toCharArray();
            cell[random.nextInt(cell.length)] = randomCharacter();
            long days = PlainCells.date(cell, 0, cell.length);
            if (days != PlainCells.MISS) {
                assertThat(full.parse(cell, 0, cell.length, true)).isEqualTo(Type.DATE);
                assertThat(days).isEqualTo(LocalDate.parse(new String(cell)).toEpochDay());
                read++;
            }
        }
        assertThat(read).isGreaterThan(2000);
    }

    private char randomCharacter() {
        return ALPHABET.charAt(random.nextInt(ALPHABET.length()));
    }
}

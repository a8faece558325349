package dev.sluice.bench.memory;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DigestTest {
    private static final long[] FIRST = {1, 10, 20, 30};
    private static final long[] SECOND = {2, 11, 21, 31};

    private final Digest expected = digest(FIRST, SECOND);

    @Test
    void orderCountsOnlyWhereItIsAskedFor() {
        assertThat(digest(SECOND, FIRST).differences(expected, false)).isEmpty();
        assertThat(digest(SECOND, FIRST).differences(expected, true)).containsExactly("rows out of order: 1");
    }

    @Test
    void aLostRowAndValuesThatChangedRowsAreBothSeen() {
        Digest swapped = digest(new long[] {1, 10, 20, 31}, new long[] {2, 11, 21, 30});

        assertThat(digest(FIRST).differences(expected, true)).containsExactly("1 rows, but 2 are right");
        assertThat(swapped.differences(expected, true)).containsExactly("the checksum is wrong");
    }

    private static Digest digest(long[]... rows) {
        Digest digest = new Digest();
        for (long[] row : rows) {
            digest.add(row[0], row[1], row[2], row[3]);
        }
        return digest;
    }
}

package dev.sluice.formats.internal.ipc;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class Lz4FrameTest {
    private static final String MAGIC = "04224d18";
    private static final String STORED_ABC = "03000080" + "616263";
    private static final String END = "00000000";

    /** A match of 21 bytes at a distance of 3, and then the letter z. */
    private static final String MATCH = "06000000" + "0f030002" + "107a";

    @Test
    void aMatchReachesIntoAnEarlierBlockAndRepeats() {
        assertThat(decompress(MAGIC + "4040c0" + STORED_ABC + MATCH + END)).isEqualTo("abc".repeat(8) + "z");
    }

    @Test
    void theOptionalPartsOfAFrameAreSkipped() {
        String checksum = "11223344";
        String descriptor = "5c40" + "1900000000000000" + "00";

        assertThat(decompress(MAGIC + descriptor + STORED_ABC + checksum + MATCH + checksum + END + checksum))
                .isEqualTo("abc".repeat(8) + "z");
    }

    @Test
    void aMatchBeforeTheStartOrOfNoDistanceIsRefused() {
        assertThatRuntimeException().isThrownBy(() -> decompress(MAGIC + "4040c0" + MATCH + END));
        assertThatRuntimeException()
                .isThrownBy(() -> decompress(MAGIC + "4040c0" + STORED_ABC + MATCH.replace("0f03", "0f00") + END))
                .withMessageContaining("no distance");
    }

    private static String decompress(String hexadecimal) {
        byte[] frame = HexFormat.of().parseHex(hexadecimal);
        byte[] output = new byte[100];
        return new String(output, 0, Lz4Frame.decompress(frame, 0, frame.length, output), US_ASCII);
    }
}

package dev.sluice.bench.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.util.stream.Stream;

/** A count and two 64-bit hashes of the lines that are written to it, other than empty ones. One thread. */
final class Fingerprint extends OutputStream {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private long lines;
    private long inOrder;
    private long inAnyOrder;
    private long openLine;

    static Fingerprint of(String header, Stream<String> rows) {
        Fingerprint fingerprint = new Fingerprint();
        Stream.concat(Stream.of(header), rows).forEachOrdered(line -> {
            byte[] bytes = (line + "\n").getBytes(UTF_8);
            fingerprint.write(bytes, 0, bytes.length);
        });
        return fingerprint;
    }

    @Override
    public void write(int character) {
        if (character != '\n') {
            openLine = Long.rotateLeft((openLine + character + 1) * MULTIPLIER, 29);
        } else if (openLine != 0) {
            lines++;
            inOrder = Long.rotateLeft((inOrder + openLine) * MULTIPLIER, 29);
            inAnyOrder += openLine;
            openLine = 0;
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int index = offset; index < offset + length; index++) {
            write(bytes[index]);
        }
    }

    boolean matches(Fingerprint other, boolean ordered) {
        return lines == other.lines
                && openLine == other.openLine
                && (ordered ? inOrder == other.inOrder : inAnyOrder == other.inAnyOrder);
    }

    @Override
    public String toString() {
        return lines + " lines";
    }
}

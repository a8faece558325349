package dev.sluice.bench.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/**
 * Just enough of an HTTP/1.1 client for the example service. The JDK's clients read ahead and retry, and this one must
 * stall, leave and fail exactly when it seems to. It connects when it has something to send. One thread at a time.
 */
final class Connection implements AutoCloseable {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int PATIENCE_MILLIS = 90_000;

    private final int port;
    private Socket socket = new Socket();
    private DataInputStream in = new DataInputStream(DataInputStream.nullInputStream());

    Connection(int port) {
        this.port = port;
    }

    void get(String target) throws IOException {
        send("GET " + target, 0);
    }

    /** Announces the whole file, and sends its first {@code length} bytes. */
    void put(String target, byte[] file, int length) throws IOException {
        send("PUT " + target, file.length);
        socket.getOutputStream().write(file, 0, length);
    }

    /** Reads up to the body. */
    int readStatus() throws IOException {
        int status = Integer.parseInt(readLine().split(" ", 3)[1]);
        while (!readLine().isEmpty()) {}
        return status;
    }

    /** Returns false after the last chunk, and throws {@code EOFException} if the answer breaks off. */
    boolean readChunk(OutputStream body) throws IOException {
        byte[] chunk = new byte[Integer.parseInt(readLine(), 16)];
        in.readFully(chunk);
        body.write(chunk);
        readLine();
        return chunk.length > 0;
    }

    <T extends OutputStream> T readBody(T body) throws IOException {
        while (readChunk(body)) {}
        return body;
    }

    /** Hangs up. The next request connects again. */
    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        socket = new Socket();
    }

    private void send(String request, int length) throws IOException {
        if (!socket.isConnected()) {
            // Or the kernel would take tens of megabytes of an answer that nobody reads.
            socket.setReceiveBufferSize(BUFFER_BYTES);
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(PATIENCE_MILLIS);
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), BUFFER_BYTES));
        }
        String head = request + " HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: " + length + "\r\n\r\n";
        socket.getOutputStream().write(head.getBytes(UTF_8));
    }

    private String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.readUnsignedByte(); next != '\n'; next = in.readUnsignedByte()) {
            line.append((char) next);
        }
        return line.toString().strip();
    }
}

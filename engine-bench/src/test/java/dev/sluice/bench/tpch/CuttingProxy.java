package dev.sluice.bench.tpch;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands before one server on loopback, and cuts each connection after a random number of bytes in either direction. */
final class CuttingProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();
    private final AtomicInteger cuts = new AtomicInteger();
    private final InetSocketAddress server;
    private final int maxBytes;
    private final Random random;

    /** A connection carries up to {@code maxBytes} from the server, and up to a fiftieth of that to it. */
    CuttingProxy(InetSocketAddress server, int maxBytes, long seed) throws IOException {
        this.server = server;
        this.maxBytes = maxBytes;
        this.random = new Random(seed);
        threads.execute(this::accept);
    }

    InetSocketAddress address() {
        return (InetSocketAddress) listener.getLocalSocketAddress();
    }

    int cuts() {
        return cuts.get();
    }

    /** Keeps the present connections open and drops all that they carry, as a firewall does that has forgotten them. */
    void silence() {
        silenced.addAll(sockets);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.shutdown();
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                Socket upstream = new Socket(server.getAddress(), server.getPort());
                for (Socket socket : List.of(client, upstream)) {
                    sockets.add(socket);
                    socket.setTcpNoDelay(true);
                    // Half of the cuts are resets.
                    socket.setSoLinger(random.nextBoolean(), 0);
                }
                relay(client, upstream, random.nextInt(maxBytes / 50));
                relay(upstream, client, random.nextInt(maxBytes));
            }
        } catch (IOException closed) {
            // The proxy or its server has ended.
        }
    }

    private void relay(Socket from, Socket to, int bytes) {
        threads.execute(() -> {
            byte[] buffer = new byte[8192];
            try (from;
                    to) {
                for (int left = bytes, count; left > 0; left -= count) {
                    count = from.getInputStream().read(buffer, 0, Math.min(left, buffer.length));
                    if (count < 0) {
                        return;
                    }
                    to.getOutputStream().write(buffer, 0, silenced.contains(from) ? 0 : count);
                }
                cuts.incrementAndGet();
            } catch (IOException closed) {
                // The other direction, or one of the ends, was first.
            }
        });
    }
}

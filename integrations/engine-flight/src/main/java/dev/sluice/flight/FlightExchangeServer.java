package dev.sluice.flight;

import static dev.sluice.error.ErrorCode.EXCHANGE_FAILED;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.sluice.error.SluiceException;
import dev.sluice.exchange.OutputBuffers;
import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.ServerCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.UUID;
import javax.net.ssl.KeyManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Lets {@link FlightExchangeClient}s in other processes read some {@link OutputBuffers}. It owns a port and a few threads,
 * and neither the buffers nor their tasks. Thread-safe.
 *
 * <p>A consumer that goes away without a release looks like a slow one: its producer keeps a full buffer and waits, until
 * the host cancels it or its deadline passes.
 */
public final class FlightExchangeServer implements AutoCloseable {
    private static final int MAX_REQUEST_BYTES = 4 << 10;
    private static final int MAX_CALLS_PER_CONNECTION = 10_000;

    /** Lets the answer to the last release out, which is what a host waits for before it closes its server. */
    private static final int GRACE_MILLIS = 200;

    private final UUID id = UUID.randomUUID();
    private final int threadCount = Math.max(2, Runtime.getRuntime().availableProcessors());
    private final Threads threads = new Threads("sluice-flight-server", threadCount);

    /** Its own, and not gRPC's shared ones: a closed channel keeps its port until its selector has run again or closed. */
    private final EventLoopGroup selectors;

    private final ExchangeService service;
    private final Server server;
    private volatile InetSocketAddress address;

    /** Checks the settings, and opens no socket. */
    FlightExchangeServer(Builder settings) {
        Exposure.check(settings.address, settings.keys != null, settings.token != null, settings.insecureAllowed);
        ServerCredentials credentials = settings.keys == null
                ? InsecureServerCredentials.create()
                : TlsServerCredentials.newBuilder()
                        .keyManager(settings.keys.getKeyManagers())
                        .build();
        address = settings.address;
        service = new ExchangeService(id, settings.buffers, threads);
        NettyServerBuilder grpc = NettyServerBuilder.forAddress(address, credentials)
                .executor(threads)
                .maxInboundMessageSize(MAX_REQUEST_BYTES)
                .maxConcurrentCallsPerConnection(MAX_CALLS_PER_CONNECTION)
                .keepAliveTime(1, MINUTES)
                .addService(service);
        if (settings.token != null) {
            grpc.intercept(settings.token);
        }
        selectors = new NioEventLoopGroup(threadCount, new DefaultThreadFactory("sluice-flight-io", true));
        server = grpc.channelType(NioServerSocketChannel.class)
                .bossEventLoopGroup(selectors)
                .workerEventLoopGroup(selectors)
                .build();
    }

    /** Starts the settings for a server of these buffers, which stay the caller's to close after it. */
    public static Builder builder(OutputBuffers buffers) {
        return new Builder(buffers);
    }

    /** Where it listens. */
    public InetSocketAddress address() {
        return address;
    }

    /** What a client needs besides the address. Each server has its own, so a restarted one cannot pass for the old. */
    public UUID id() {
        return id;
    }

    /** The fetches that are now waiting for pages or sending them. */
    public int openFetches() {
        return service.openFetches();
    }

    /** Frees its port, drops its connections, and waits until it holds no page. Close it before the engine. */
    @Override
    public void close() {
        try {
            if (!server.shutdown().awaitTermination(GRACE_MILLIS, MILLISECONDS)) {
                server.shutdownNow().awaitTermination(Threads.CLOSE_SECONDS, SECONDS);
            }
        } catch (InterruptedException e) {
            server.shutdownNow();
            Thread.currentThread().interrupt();
        }
        threads.finish();
        service.abandonFetches();
        selectors
                .shutdownGracefully(0, Threads.CLOSE_SECONDS, SECONDS)
                .awaitUninterruptibly(Threads.CLOSE_SECONDS, SECONDS);
    }

    @Override
    public String toString() {
        return "Flight server " + id + " at " + address;
    }

    private FlightExchangeServer listen() {
        try {
            address = new InetSocketAddress(address.getAddress(), server.start().getPort());
            return this;
        } catch (IOException e) {
            close();
            throw new SluiceException(EXCHANGE_FAILED, "could not listen at " + address, e);
        }
    }

    /** The settings of a server. For one thread; it holds nothing to close. */
    public static final class Builder {
        private final OutputBuffers buffers;
        private InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        private @Nullable KeyManagerFactory keys;
        private @Nullable BearerToken token;
        private boolean insecureAllowed;

        private Builder(OutputBuffers buffers) {
            this.buffers = Objects.requireNonNull(buffers, "buffers");
        }

        /** By default a free port on loopback. Any other host needs {@link #tls} and {@link #token}. */
        public Builder address(InetSocketAddress address) {
            this.address = Objects.requireNonNull(address, "address");
            return this;
        }

        /** Serves only TLS, with the key and certificate of an initialized factory. */
        public Builder tls(KeyManagerFactory keys) {
            this.keys = Objects.requireNonNull(keys, "keys");
            return this;
        }

        /** Refuses every call without this secret, of 16 to 4096 printable ASCII characters. */
        public Builder token(String token) {
            this.token = new BearerToken(token);
            return this;
        }

        /** Allows any address without TLS or a token. Whoever reaches the network can then read rows and end tasks. */
        public Builder allowInsecureNetwork() {
            insecureAllowed = true;
            return this;
        }

        /**
         * Returns a server that is listening, for the caller to close.
         *
         * @throws SluiceException with {@code INVALID_ARGUMENT} if the address needs more protection, and with
         *     {@code EXCHANGE_FAILED} if it cannot be bound
         */
        public FlightExchangeServer start() {
            return new FlightExchangeServer(this).listen();
        }
    }
}

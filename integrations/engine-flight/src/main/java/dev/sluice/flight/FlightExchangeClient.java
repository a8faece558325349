package dev.sluice.flight;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.INVALID_STATE;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.sluice.error.SluiceException;
import dev.sluice.exchange.ExchangeTransport;
import dev.sluice.exchange.PageRequest;
import dev.sluice.exchange.Pages;
import dev.sluice.memory.MemoryPool;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.NettyChannelBuilder;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import javax.net.ssl.TrustManagerFactory;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Reads the outputs of one {@link FlightExchangeServer}, for any number of splits, tasks and queries. It owns a connection,
 * made when first needed and again when lost, and one thread. Futures complete on that thread, where a continuation must
 * not wait. Thread-safe.
 */
public final class FlightExchangeClient implements ExchangeTransport, AutoCloseable {
    private final UUID server;
    private final int maxPageBytes;
    private final Link link;
    private final Set<Fetch> fetches = ConcurrentHashMap.newKeySet();
    private final Set<Release> releases = ConcurrentHashMap.newKeySet();

    /** Never closed, since pages outlive the client. It holds nothing once they are closed. */
    private final BufferAllocator allocator = new RootAllocator(AllocationListener.NOOP, Long.MAX_VALUE, size -> size);

    // Guarded by this.
    private boolean closed;

    private FlightExchangeClient(Builder settings) {
        Exposure.check(settings.address, settings.trust != null, settings.token != null, settings.insecureAllowed);
        ChannelCredentials credentials = settings.trust == null
                ? InsecureChannelCredentials.create()
                : TlsChannelCredentials.newBuilder()
                        .trustManager(settings.trust.getTrustManagers())
                        .build();
        Threads thread = new Threads("sluice-flight-client", 1);
        ManagedChannel channel = NettyChannelBuilder.forAddress(settings.address, credentials)
                .executor(thread)
                .disableRetry()
                .maxInboundMessageSize(settings.maxPageBytes)
                .maxInboundMetadataSize(RemoteErrors.MAX_TRAILER_BYTES)
                .build();
        String name = "the server at " + settings.address.getHostString() + ":" + settings.address.getPort();
        server = settings.server;
        maxPageBytes = settings.maxPageBytes;
        link = new Link(name, channel, thread, settings.token, settings.timeout, settings.clock);
    }

    /**
     * Starts the settings for a client of one server.
     *
     * @param address where the server is reached from here. With TLS, its certificate must name this host.
     * @param server its {@link FlightExchangeServer#id()}. Any other server at that address fails every fetch.
     */
    public static Builder builder(InetSocketAddress address, UUID server) {
        return new Builder(address, server);
    }

    /** Answers with nothing after a quarter of the timeout, if the server is alive and has no page yet. */
    @Override
    public synchronized CompletableFuture<Pages> fetch(PageRequest request, MemoryPool memory) {
        if (closed) {
            throw closedError();
        }
        int waitMillis = (int) (link.timeout().toMillis() / 4);
        Fetch fetch = new Fetch(
                link, new Ticket(server, request, waitMillis, maxPageBytes), allocator, memory, fetches::remove);
        fetches.add(fetch);
        link.thread().execute(fetch::attempt);
        return fetch.answer;
    }

    /** Is tried in the background for as long as a fetch would be. After {@link #close} it does nothing. */
    @Override
    public synchronized void release(String producer, int destination) {
        if (closed) {
            return;
        }
        Target target = new Target(server, producer, destination);
        Release release = new Release(link, target);
        releases.add(release);
        var unused = release.done.thenRun(() -> releases.remove(release));
        link.thread().execute(() -> {
            fetches.stream()
                    .filter(fetch -> fetch.target.equals(target))
                    .toList()
                    .forEach(fetch -> fetch.abort(new SluiceException(
                            INVALID_STATE, "destination " + destination + " of \"" + producer + "\" was released")));
            release.attempt();
        });
    }

    /**
     * Fails the fetches under way, and waits for the releases, which takes the timeout at most. Close it after the tasks that
     * read through it, and before their engine.
     */
    @Override
    public void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            link.thread().execute(() -> List.copyOf(fetches).forEach(fetch -> fetch.abort(closedError())));
        }
        try {
            CompletableFuture.allOf(
                            releases.stream().map(release -> release.done).toArray(CompletableFuture<?>[]::new))
                    .completeOnTimeout(null, link.timeout().toSeconds() + Threads.CLOSE_SECONDS, SECONDS)
                    .join();
            link.channel().shutdownNow().awaitTermination(Threads.CLOSE_SECONDS, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        link.thread().finish();
    }

    @Override
    public String toString() {
        return "Flight client of " + link.name();
    }

    /** The bytes of received pages that are still open. */
    long allocatedBytes() {
        return allocator.getAllocatedMemory();
    }

    private SluiceException closedError() {
        return new SluiceException(USE_AFTER_CLOSE, "the client of " + link.name() + " is closed");
    }

    /** The settings of a client. For one thread; it holds nothing to close. */
    public static final class Builder {
        private final InetSocketAddress address;
        private final UUID server;
        private @Nullable TrustManagerFactory trust;
        private @Nullable BearerToken token;
        private boolean insecureAllowed;
        private Duration timeout = Duration.ofSeconds(20);
        private int maxPageBytes = 64 << 20;
        private LongSupplier clock = System::nanoTime;

        private Builder(InetSocketAddress address, UUID server) {
            this.address = Objects.requireNonNull(address, "address");
            this.server = Objects.requireNonNull(server, "server");
        }

        /** Speaks only TLS, to a server whose certificate an initialized factory trusts. */
        public Builder tls(TrustManagerFactory trust) {
            this.trust = Objects.requireNonNull(trust, "trust");
            return this;
        }

        /** Sends the server's secret with every call. */
        public Builder token(String token) {
            this.token = new BearerToken(token);
            return this;
        }

        /** Allows any address without TLS or a token. Rows, and the token if there is one, may then travel in clear. */
        public Builder allowInsecureNetwork() {
            insecureAllowed = true;
            return this;
        }

        /**
         * How long a fetch is tried without an answer before it fails: 20 seconds by default, and from 100 ms to a day. A
         * port that refuses connections gets a tenth of it, and a page must cross in half. It does not limit how long a
         * producer may take to make a page.
         */
        public Builder timeout(Duration timeout) {
            if (timeout.compareTo(Duration.ofMillis(100)) < 0 || timeout.compareTo(Duration.ofDays(1)) > 0) {
                throw new SluiceException(INVALID_ARGUMENT, "a timeout is from 100 ms to a day, not " + timeout);
            }
            this.timeout = timeout;
            return this;
        }

        /** The largest page in Arrow's format: 64 MiB by default, and from 1 KiB to 1 GiB. */
        public Builder maxPageBytes(int bytes) {
            if (bytes < 1 << 10 || bytes > 1 << 30) {
                throw new SluiceException(INVALID_ARGUMENT, "maxPageBytes is from 1 KiB to 1 GiB, not " + bytes);
            }
            maxPageBytes = bytes;
            return this;
        }

        Builder clock(LongSupplier nanos) {
            clock = nanos;
            return this;
        }

        /**
         * Returns a client that has not yet connected, for the caller to close.
         *
         * @throws SluiceException with {@code INVALID_ARGUMENT}, if the address is not loopback and lacks TLS or a token
         */
        public FlightExchangeClient build() {
            return new FlightExchangeClient(this);
        }
    }
}

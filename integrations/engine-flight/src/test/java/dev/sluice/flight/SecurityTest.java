package dev.sluice.flight;

import static dev.sluice.flight.Wire.NUMBERS;
import static dev.sluice.flight.Wire.failure;
import static dev.sluice.flight.Wire.numbers;
import static dev.sluice.flight.Wire.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecurityTest {
    private static final String TOKEN = UUID.randomUUID().toString();

    private static KeyManagerFactory keys;
    private static TrustManagerFactory trust;

    @RegisterExtension
    final Wire wire = new Wire();

    @BeforeAll
    static void makeCertificate(@TempDir Path folder)
            throws IOException, InterruptedException, GeneralSecurityException {
        Path file = folder.resolve("keys.p12");
        String password = UUID.randomUUID().toString();
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", file.toString()));
        command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=worker", "-ext", "san=dns:worker.test"));
        command.addAll(List.of("-storepass", password));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        byte[] output = keytool.getInputStream().readAllBytes();
        assertThat(keytool.waitFor()).as(new String(output, UTF_8)).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
        keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, password.toCharArray());
        trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
    }

    @Test
    void aServerListensOnLoopbackByDefault() {
        assertThat(wire.server().address().getAddress().isLoopbackAddress()).isTrue();
    }

    @Test
    void aWrongOrMissingTokenNeitherReadsNorReleases() throws IOException {
        FlightExchangeServer server = wire.server(settings -> settings.tls(keys).token(TOKEN));
        wire.produce(numbers(10).partitionedOutput(1));

        for (FlightExchangeClient.Builder stranger : List.of(
                named("worker.test", server),
                named("worker.test", server).token(TOKEN + "x"),
                named("worker.test", server).token(TOKEN.substring(0, 35) + "!"))) {
            FlightExchangeClient client = wire.client(stranger.tls(trust));
            assertThat(failure(wire.consumer(client, NUMBERS)))
                    .hasMessageContaining("UNAUTHENTICATED")
                    .hasMessageNotContaining(TOKEN.substring(0, 16));
            client.close();
        }

        FlightExchangeClient friend =
                wire.client(named("worker.test", server).tls(trust).token(TOKEN));
        assertThat(wire.consumer(friend, NUMBERS).toRows()).isEqualTo(rows(0, 10));
        assertThat(server + " " + friend).doesNotContain(TOKEN);
    }

    @Test
    void aCertificateMustBeTrustedAndNameTheHost() throws IOException, GeneralSecurityException {
        FlightExchangeServer server = wire.server(settings -> settings.tls(keys));
        TrustManagerFactory publicRoots = TrustManagerFactory.getInstance("PKIX");
        publicRoots.init((KeyStore) null);

        assertThat(failure(wire.fetch(wire.client(named("other.test", server).tls(trust)), 0)))
                .hasMessageContainingAll("SSLHandshakeException", "other.test");
        assertThat(failure(wire.fetch(wire.client(named("worker.test", server).tls(publicRoots)), 0)))
                .hasMessageContaining("SSLHandshakeException");
    }

    @Test
    void aServerWithTlsAnswersNothingInClear() {
        FlightExchangeServer server = wire.server(settings -> settings.tls(keys));
        wire.produce(numbers(10).partitionedOutput(1));

        assertThat(failure(wire.fetch(wire.client(Wire.to(server).timeout(Duration.ofMillis(300))), 0)))
                .hasMessageContaining("gave no answer");
    }

    /** Opens no socket, even if the guard is broken: these servers are never started, and these clients never fetch. */
    @ParameterizedTest
    @ValueSource(strings = {"0.0.0.0", "::", "192.0.2.1"})
    void anyOtherAddressNeedsTlsAndATokenOrTheOptOut(String literal) throws IOException {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getByName(literal), 1);
        for (int choice = 0; choice < 8; choice++) {
            var server = FlightExchangeServer.builder(wire.buffers).address(address);
            var client = FlightExchangeClient.builder(address, UUID.randomUUID());
            if ((choice & 1) != 0) {
                server.tls(keys);
                client.tls(trust);
            }
            if ((choice & 2) != 0) {
                server.token(TOKEN);
                client.token(TOKEN);
            }
            if ((choice & 4) != 0) {
                server.allowInsecureNetwork();
                client.allowInsecureNetwork();
            }
            if (choice < 3) {
                assertThatThrownBy(() -> new FlightExchangeServer(server)).hasMessageContaining("allowInsecureNetwork");
                assertThatThrownBy(client::build).hasMessageContaining("allowInsecureNetwork");
            } else {
                assertThat(wire.keep(new FlightExchangeServer(server)).address())
                        .isEqualTo(address);
                wire.client(client);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"too-short", "with a space in the middle", "with-a-line-feed-at-its-end\n"})
    void aBadTokenIsRefusedWithoutBeingShown(String token) {
        assertThatThrownBy(() -> FlightExchangeServer.builder(wire.buffers).token(token))
                .hasMessageContaining("INVALID_ARGUMENT")
                .hasMessageNotContaining(token);
    }

    /** The server's loopback address under a name, which is never looked up. */
    private static FlightExchangeClient.Builder named(String host, FlightExchangeServer server) throws IOException {
        InetAddress address =
                InetAddress.getByAddress(host, server.address().getAddress().getAddress());
        return Wire.to(new InetSocketAddress(address, server.address().getPort()), server.id());
    }
}

package dev.sluice.flight;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import java.net.InetSocketAddress;

/** The rule that both ends keep: nothing leaves the machine without TLS and a token, unless the host says that it may. */
final class Exposure {
    private Exposure() {}

    static void check(InetSocketAddress address, boolean tls, boolean token, boolean insecureAllowed) {
        if (address.isUnresolved()) {
            throw new SluiceException(INVALID_ARGUMENT, "the host \"" + address.getHostString() + "\" is unresolved");
        }
        if (!address.getAddress().isLoopbackAddress() && !(tls && token) && !insecureAllowed) {
            throw new SluiceException(
                    INVALID_ARGUMENT,
                    address.getHostString() + " is not a loopback address, so it needs both tls() and token(). "
                            + "If the network is protected in another way, call allowInsecureNetwork().");
        }
    }
}

/**
 * Exchanges between processes, over Arrow Flight: a {@link dev.sluice.flight.FlightExchangeServer} beside the producers,
 * and a {@link dev.sluice.flight.FlightExchangeClient} beside their consumers.
 *
 * <p>Both speak Flight's protocol through gRPC itself. Arrow's own client holds a thread for each open stream, and
 * allocates whatever a message claims.
 */
@NullMarked
package dev.sluice.flight;

import org.jspecify.annotations.NullMarked;

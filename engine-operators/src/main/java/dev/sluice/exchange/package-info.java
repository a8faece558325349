/** Moving rows between tasks: their output buffers, and the transport that reads them. */
@NullMarked
package dev.sluice.exchange;

import org.jspecify.annotations.NullMarked;

/** The engine's events for JDK Flight Recorder. Their names and fields are documented, and so are public API. */
@NullMarked
package dev.sluice.internal.jfr;

import org.jspecify.annotations.NullMarked;

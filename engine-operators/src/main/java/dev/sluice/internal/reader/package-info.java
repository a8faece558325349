/** Scans an Arrow reader without blocking a driver. */
@NullMarked
package dev.sluice.internal.reader;

import org.jspecify.annotations.NullMarked;

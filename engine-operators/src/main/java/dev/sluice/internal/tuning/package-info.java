/** The choices that change how fast a query runs, and never what it gives. */
@NullMarked
package dev.sluice.internal.tuning;

import org.jspecify.annotations.NullMarked;

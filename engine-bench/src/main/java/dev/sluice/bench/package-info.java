/** The benchmark jar's command line. */
@NullMarked
package dev.sluice.bench;

import org.jspecify.annotations.NullMarked;

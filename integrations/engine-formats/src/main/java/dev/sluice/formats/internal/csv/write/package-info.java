/** Writes CSV. */
@NullMarked
package dev.sluice.formats.internal.csv.write;

import org.jspecify.annotations.NullMarked;

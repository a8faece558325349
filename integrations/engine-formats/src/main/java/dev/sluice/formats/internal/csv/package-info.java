/** Reads CSV files as tables: finds how each is laid out, cuts it into pieces and decodes them. */
@NullMarked
package dev.sluice.formats.internal.csv;

import org.jspecify.annotations.NullMarked;

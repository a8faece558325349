/** A table over many files of any one format. */
@NullMarked
package dev.sluice.formats.internal.table;

import org.jspecify.annotations.NullMarked;

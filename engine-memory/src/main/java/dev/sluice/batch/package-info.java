/** Rows in columnar form, behind checked accessors. */
@NullMarked
package dev.sluice.batch;

import org.jspecify.annotations.NullMarked;

/** Columns as kernels see them: a few physical layouts, with addresses and no checks. */
@NullMarked
package dev.sluice.internal.vector;

import org.jspecify.annotations.NullMarked;

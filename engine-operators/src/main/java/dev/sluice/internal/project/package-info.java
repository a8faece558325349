/** Filtering rows and computing columns. */
@NullMarked
package dev.sluice.internal.project;

import org.jspecify.annotations.NullMarked;

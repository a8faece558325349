/** The entry point: an engine owns the threads and the memory that its tasks run on. */
@NullMarked
package dev.sluice;

import org.jspecify.annotations.NullMarked;

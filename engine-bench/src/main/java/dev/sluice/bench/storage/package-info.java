/** Scans of files in storage that is slow to answer. */
@NullMarked
package dev.sluice.bench.storage;

import org.jspecify.annotations.NullMarked;

/** Commands that work on the JSON files of earlier runs. */
@NullMarked
package dev.sluice.bench.figures;

import org.jspecify.annotations.NullMarked;

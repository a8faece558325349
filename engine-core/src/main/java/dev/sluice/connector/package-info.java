/** What a table is: splits, and a source of batches for each. */
@NullMarked
package dev.sluice.connector;

import org.jspecify.annotations.NullMarked;

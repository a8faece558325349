/** The extension that has Apache Spark run parts of its plans in Sluice. */
@NullMarked
package dev.sluice.spark;

import org.jspecify.annotations.NullMarked;

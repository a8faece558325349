/** Random queries, each written as a plan and as SQL side by side. */
@NullMarked
package dev.sluice.stress.fuzz.query;

import org.jspecify.annotations.NullMarked;

/** Generated data sets, stored once in a form that each engine loads quickly. */
@NullMarked
package dev.sluice.bench.data;

import org.jspecify.annotations.NullMarked;

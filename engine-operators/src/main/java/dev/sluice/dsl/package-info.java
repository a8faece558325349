/** Writing plans in Java. */
@NullMarked
package dev.sluice.dsl;

import org.jspecify.annotations.NullMarked;

/** Reading a table. */
@NullMarked
package dev.sluice.internal.scan;

import org.jspecify.annotations.NullMarked;

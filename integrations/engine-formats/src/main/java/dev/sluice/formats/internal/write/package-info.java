/** Output of any format: the write operator, and files that appear whole or not at all. */
@NullMarked
package dev.sluice.formats.internal.write;

import org.jspecify.annotations.NullMarked;

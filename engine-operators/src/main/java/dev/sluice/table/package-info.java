/** The tables that come with the engine. */
@NullMarked
package dev.sluice.table;

import org.jspecify.annotations.NullMarked;

/** How the shell prints rows, and where to. */
@NullMarked
package dev.sluice.sql.internal.shell.output;

import org.jspecify.annotations.NullMarked;

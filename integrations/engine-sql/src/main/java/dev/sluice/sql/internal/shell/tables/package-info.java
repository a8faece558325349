/** The files that the shell's command line names as tables. */
@NullMarked
package dev.sluice.sql.internal.shell.tables;

import org.jspecify.annotations.NullMarked;

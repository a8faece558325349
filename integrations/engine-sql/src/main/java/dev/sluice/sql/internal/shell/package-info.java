/** The command-line shell: its options, its statements, and the interactive prompt. */
@NullMarked
package dev.sluice.sql.internal.shell;

import org.jspecify.annotations.NullMarked;

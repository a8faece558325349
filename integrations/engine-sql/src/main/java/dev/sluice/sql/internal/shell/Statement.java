package dev.sluice.sql.internal.shell;

/**
 * A statement of SQL or a backslash command, from its first word on and without its semicolon.
 *
 * @param line where it starts in its script, from 1
 * @param column the same, in characters
 * @param isTerminated whether it ended before the script did
 */
record Statement(String text, int line, int column, boolean isTerminated) {}

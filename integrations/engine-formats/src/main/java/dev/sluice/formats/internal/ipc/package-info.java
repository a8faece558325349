/** Reads and writes Arrow IPC files and streams. */
@NullMarked
package dev.sluice.formats.internal.ipc;

import org.jspecify.annotations.NullMarked;

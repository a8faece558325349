/** The bytes of files, read without holding a driver's thread. */
@NullMarked
package dev.sluice.formats.internal.storage;

import org.jspecify.annotations.NullMarked;

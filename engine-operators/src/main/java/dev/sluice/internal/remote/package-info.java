/** Reading the pages of other tasks through a transport. */
@NullMarked
package dev.sluice.internal.remote;

import org.jspecify.annotations.NullMarked;

/** The door between the checked public handles and the vectors inside them. */
@NullMarked
package dev.sluice.internal.batch;

import org.jspecify.annotations.NullMarked;

/** The filters that a join derives from its build keys and pushes into the scans of its probe side. */
@NullMarked
package dev.sluice.internal.join.filter;

import org.jspecify.annotations.NullMarked;

/** Agents with one endpoint for each way to bind a request, answer it or restrict it. */
@NullMarked
package bindings;

import org.jspecify.annotations.NullMarked;

/** Small agents that show what Weir does; run them with {@code ./weir dev examples/showcase}. */
@NullMarked
package showcase;

import org.jspecify.annotations.NullMarked;

/** An application that pages of other origins may use. */
@NullMarked
package browser;

import org.jspecify.annotations.NullMarked;

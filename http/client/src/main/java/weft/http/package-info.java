/** Fetches URLs with blocking calls, many at once. Start at {@link weft.http.Fetcher}. */
@NullMarked // The shaded descriptor cannot carry it.
package weft.http;

import org.jspecify.annotations.NullMarked;

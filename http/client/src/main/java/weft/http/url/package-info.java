/** HTTP URLs, read as a browser reads them: by the WHATWG URL Standard. */
@NullMarked // The shaded descriptor cannot carry it.
package weft.http.url;

import org.jspecify.annotations.NullMarked;
